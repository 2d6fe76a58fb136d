//! The command line.

pub const USAGE: &str = "usage: surefoot-lightyear server [PORT]
       surefoot-lightyear client NUMBER [PORT]";

const DEFAULT_PORT: u16 = 5888;

/// What this process is to be.
pub enum Role {
    Server { port: u16 },
    Client { number: u64, port: u16 },
}

impl Role {
    pub fn parse(words: &[String]) -> Result<Self, String> {
        match words {
            [role, rest @ ..] if role == "server" => Ok(Self::Server { port: parse_port(rest)? }),
            [role, number, rest @ ..] if role == "client" => {
                let number =
                    number.parse().map_err(|_| format!("`{number}` is not a player's number"))?;
                match parse_port(rest)? {
                    0 => Err("a client needs the port that the server printed, not 0".into()),
                    port => Ok(Self::Client { number, port }),
                }
            }
            _ => Err("say `server`, or `client` and a player's number".into()),
        }
    }
}

fn parse_port(words: &[String]) -> Result<u16, String> {
    match words {
        [] => Ok(DEFAULT_PORT),
        [port] => port.parse().map_err(|_| format!("`{port}` is not a port from 0 to 65535")),
        [_, extra, ..] => Err(format!("`{extra}` is one argument too many")),
    }
}
