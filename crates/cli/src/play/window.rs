//! Opens the window, or says why it cannot.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use macroquad::conf::Conf;
use macroquad::miniquad::conf::LinuxBackend;

use crate::error::CliError;

/// Vertices in one draw call: as many as 16-bit indices reach, in whole triangles.
pub const BATCH: usize = 60_000;

/// Runs `frames` in a window until it ends or the window is closed.
pub fn open(frames: impl Future<Output = Result<(), CliError>> + 'static) -> Result<(), CliError> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let mut conf = Conf {
        draw_call_vertex_capacity: BATCH + 3,
        draw_call_index_capacity: BATCH + 3,
        ..Conf::default()
    };
    let window = &mut conf.miniquad_conf;
    (window.window_title, window.window_width, window.window_height) =
        ("Surefoot".into(), 1100, 660);
    if cfg!(target_os = "linux") && !is_set("DISPLAY") {
        if !is_set("WAYLAND_DISPLAY") {
            return Err(CliError::NoDisplay("there is no display".into()));
        }
        window.platform.linux_backend = LinuxBackend::WaylandOnly;
    }

    // The window library panics if the display or OpenGL is missing. That is no bug to report, so
    // panics are silent until the first frame.
    let usual_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let result = Rc::new(Cell::new(Ok(())));
    let (hook, outcome) = (usual_hook.clone(), result.clone());
    let main = async move {
        hook.take().into_iter().for_each(panic::set_hook);
        outcome.set(frames.await);
    };
    let ended =
        panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, main)));
    match (usual_hook.take(), ended) {
        (Some(hook), _) => {
            panic::set_hook(hook);
            Err(CliError::NoDisplay("the display does not answer, or has no OpenGL".into()))
        }
        (None, Err(panic)) => panic::resume_unwind(panic),
        (None, Ok(())) => result.replace(Ok(())),
    }
}
