//! Runs the example as its README says, in separate processes on the loopback address.

mod process;

use std::net::UdpSocket;

use process::Process;

/// Returns it with the free port that it has bound.
fn start_server() -> (Process, String) {
    let mut server = Process::start(&["server", "0"]);
    let port = server.line_after("listening on 127.0.0.1:");
    (server, port)
}

/// Waits for the client of player `number` to end, and checks its report.
fn assert_played_well(server: &mut Process, client: &mut Process, number: u64, other: u64) {
    server.line_after(&format!("player {number} joined"));
    assert_eq!(client.exit_code(), Some(0));
    assert!(client.number_after("ticks predicted:") > 300.0);
    assert!(client.number_after("travelled:") > 8.0);

    // Late inputs cause corrections on a busy machine, so only the end must be free of them.
    assert!(client.number_after("last states as predicted:") >= 10.0);
    let on_the_server = server.line_after(&format!("player {number} left at:"));
    assert_eq!(client.line_after("ended at:"), on_the_server);

    // The bot goes about 16 m, of which the turntable carries it 3.
    assert!(client.number_after(&format!("saw player {other} travel:")) > 8.0);
    let clips = client.line_after(&format!("saw player {other} play:"));
    for gait in ["Walk", "Run"] {
        assert!(clips.split(", ").any(|clip| clip == gait), "no {gait} among {clips}");
    }
}

#[test]
fn two_clients_see_each_other_move_and_end_where_the_server_has_them() {
    let (mut server, port) = start_server();
    let [mut first, mut second] = ["1", "2"].map(|it| Process::start(&["client", it, &port]));

    assert_played_well(&mut server, &mut first, 1, 2);
    assert_played_well(&mut server, &mut second, 2, 1);
    assert_eq!(server.exit_code(), Some(0));
}

#[cfg(unix)]
#[test]
fn a_client_that_freezes_is_corrected_and_agrees_again() {
    let (mut server, port) = start_server();
    let mut first = Process::start(&["client", "1", &port]);
    first.line_after("in step with the server");
    let mut second = Process::start(&["client", "2", &port]);
    second.line_after("joined as player 2");
    first.freeze(std::time::Duration::from_secs(1));

    assert_played_well(&mut server, &mut first, 1, 2);
    assert_played_well(&mut server, &mut second, 2, 1);
    assert!(first.number_after("corrections:") > 0.0);
}

#[test]
fn a_server_drops_packets_that_make_no_sense() {
    let (mut server, port) = start_server();
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    for packet in [&[][..], &[0], &[0; 1078], &[0xff; 1400], b"hello"] {
        stranger.send_to(packet, format!("127.0.0.1:{port}")).unwrap();
    }
    let mut client = Process::start(&["client", "1", &port]);
    client.line_after("joined as player 1");
    server.line_after("player 1 joined");
}

#[test]
fn a_server_whose_port_is_taken_says_so() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut server = Process::start(&["server", &taken.local_addr().unwrap().port().to_string()]);
    server.line_after("error: cannot listen on 127.0.0.1:");
    assert_eq!(server.exit_code(), Some(1));
}

#[test]
fn a_client_that_gets_no_answer_gives_up() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = silent.local_addr().unwrap().port().to_string();
    let mut client = Process::start(&["client", "1", &port]);
    client.line_after("error: no connection to the server");
    assert_eq!(client.exit_code(), Some(1));
}

#[test]
fn bad_arguments_get_the_usage() {
    let cases: [&[&str]; 6] = [
        &[],
        &["client"],
        &["client", "one"],
        &["client", "1", "0"],
        &["server", "65536"],
        &["server", "0", "0"],
    ];
    for arguments in cases {
        let mut process = Process::start(arguments);
        process.line_after("usage:");
        assert_eq!(process.exit_code(), Some(2), "{arguments:?}");
    }
}
