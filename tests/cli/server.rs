//! A web server of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

/// Returns the address at which the files in `folder` can be downloaded.
pub fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(|client| answer(client.unwrap(), &folder)));
    address
}

/// Under `/cut/`, an archive breaks off halfway. A file `fail` makes one request fail.
fn answer(mut client: TcpStream, folder: &Path) {
    let head: Vec<_> =
        BufReader::new(&client).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let path = head[0].split(' ').nth(1).unwrap();
    let is_cut = path.starts_with("/cut/") && path.ends_with(".gz");
    let (status, body) = match std::fs::read(folder.join(&path.trim_start_matches("/cut")[1..])) {
        _ if std::fs::remove_file(folder.join("fail")).is_ok() => ("503 Service Unavailable", Vec::new()),
        Ok(body) => ("200 OK", body),
        Err(_) => ("404 Not Found", b"not here".into()),
    };
    // A client may hang up once it has read the status.
    let _ = write!(client, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len());
    let _ = client.write_all(&body[..if is_cut { body.len() / 2 } else { body.len() }]);
}
