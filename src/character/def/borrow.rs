//! Fills the roles that a rig lacks with another's clips.

use std::collections::BTreeMap;

use super::roles::{Role, RoleClips};
use crate::Result;
use crate::animation::Rig;
use crate::character::CharacterSettings;

impl CharacterSettings {
    /// Gives `rig` the lender's clips for the roles that it lacks, and names them in these
    /// settings. Returns those roles. See [`Rig::add_clips_from`] for which rigs fit.
    ///
    /// ```
    /// use surefoot::character::{CharacterSettings, Role};
    /// use surefoot::{CharacterDef, Rig, mannequin};
    ///
    /// let mut rig = Rig::new(mannequin().skeleton().clone(), Vec::new())?; // it has no clips
    /// let mut settings = CharacterSettings::default();
    /// settings.borrow_roles(&mut rig, &mannequin())?;
    /// assert!(CharacterDef::with_settings(rig, &settings)?.clip_for(Role::CrouchWalk).is_some());
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rigs do not fit, or a setting is out of range.
    pub fn borrow_roles(&mut self, rig: &mut Rig, lender: &Rig) -> Result<Vec<Role>> {
        let mut borrower = self.orient(rig.clone())?;
        let theirs = RoleClips::find(lender, &BTreeMap::new());
        let own = RoleClips::find_certain(&borrower, &self.roles);
        let lacking = self.lacking(&own, &theirs);
        // Saved games know a rig by its clips, so what is lent must not hang on how well names are
        // read. A clip is lent wherever no plain name fills the role, though its own may play it.
        let doubtful = self.lacking(&RoleClips::find_plain(&borrower, &self.roles), &theirs);

        let (mut loans, mut roles) = (Vec::new(), Vec::new());
        for role in Role::all().filter(|role| lacking.contains(role) || doubtful.contains(role)) {
            let Some(clip) = theirs.clip(role) else { continue };
            let name = match lender[clip].name() {
                name if name.is_empty() || borrower.clip_named(name).is_some() => {
                    format!("borrowed_{role}")
                }
                name => name.to_owned(),
            };
            let own_name = own.clip(role).map(|clip| borrower.clip_key(clip)).unwrap_or_default();
            roles.push((role, if lacking.contains(&role) { name.clone() } else { own_name }));
            loans.push((clip, name));
        }
        if !loans.is_empty() {
            borrower.add_clips_from(lender, loans)?;
        }
        self.roles.extend(roles);
        *rig = borrower;
        Ok(lacking)
    }

    /// The roles that the borrower's `own` clips leave for the lender's to fill.
    fn lacking(&self, own: &RoleClips, theirs: &RoleClips) -> Vec<Role> {
        let lacks = |role: Role| own.clip(role).is_none() && !self.roles.contains_key(&role);
        let is_lent = |role: Role| lacks(role) && theirs.clip(role).is_some();
        let is_wanted = |&role: &Role| match role {
            // These are made to meet the lender's own crouch, or its own run.
            Role::Duck | Role::StandUp => is_lent(role) && is_lent(Role::CrouchIdle),
            Role::Sprint => is_lent(role) && is_lent(Role::Run),
            _ => is_lent(role),
        };
        Role::all().filter(is_wanted).collect()
    }
}
