//! Movers.

use super::objects::{MeshTable, check_placement};
use crate::collision::dynamic::mover::Drive;
use crate::collision::{Mover, Object, Zone};
use crate::snapshot::{check_numbers, v3};
use crate::{Result, check};

impl Mover {
    pub(crate) fn save(&self) -> v3::Mover {
        let Self { name, object, zones, drive, on_crush, previous, elapsed } = self.clone();
        let drive = match drive {
            Drive::Velocity { linear, spin } => v3::Drive::Velocity { linear, spin },
            Drive::Path { path, time, rate, .. } => v3::Drive::Path { path, time, rate },
            Drive::Target(target) => v3::Drive::Target(target),
        };
        let zones = zones.iter().map(Zone::save).collect();
        v3::Mover { name, object: object.save(), drive, on_crush, previous, elapsed, zones }
    }

    pub(crate) fn load(saved: v3::Mover, meshes: &MeshTable) -> Result<Self> {
        check_numbers(&saved)?;
        let drive = match saved.drive {
            v3::Drive::Velocity { linear, spin } => {
                check::velocity("linear", &linear.to_array())?;
                check::velocity("spin", &spin.to_array())?;
                Drive::Velocity { linear, spin }
            }
            v3::Drive::Path { path, time, rate } => {
                path.check()?;
                Drive::Path { top_speeds: path.top_speeds(), path, time, rate }
            }
            v3::Drive::Target(target) => Drive::Target(check_placement(target)?),
        };
        Ok(Self {
            name: saved.name,
            object: Object::load(saved.object, meshes)?,
            zones: saved.zones.into_iter().map(Zone::load).collect::<Result<_>>()?,
            drive,
            on_crush: saved.on_crush,
            previous: check_placement(saved.previous)?,
            elapsed: check::time_step(saved.elapsed)?,
        })
    }
}
