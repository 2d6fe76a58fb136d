//! A headless server and predicting clients, over UDP on the loopback address. See `README.md`.

mod app;
mod arguments;
mod client;
mod level;
mod protocol;
mod server;

use bevy::app::AppExit;

use arguments::{Role, USAGE};

fn main() -> AppExit {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let app = match Role::parse(&words.collect::<Vec<_>>()) {
        Ok(Role::Server { port }) => server::app(port),
        Ok(Role::Client { number, port }) => client::app(number, port),
        Err(problem) => {
            eprintln!("error: {problem}\n{USAGE}");
            return AppExit::from_code(2);
        }
    };
    app.map_or_else(app::failure, |mut app| app.run())
}
