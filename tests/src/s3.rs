//! A real S3 server on loopback, with one bucket and three users.

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::json;
use tempfile::TempDir;

/// Where the tests keep their history.
pub const REMOTE: &str = "s3://team/app";

/// What each user may do is the policy that `docs/team.md` asks for.
#[derive(Debug, Clone, Copy)]
pub enum User {
    DefaultBranch,
    PullRequest,
    Laptop,
}

impl User {
    pub fn key(self) -> String {
        format!("KEYOF{self:?}").to_uppercase()
    }

    pub fn secret(self) -> String {
        format!("secret-of-{self:?}")
    }
}

/// SeaweedFS. It is killed when this is dropped.
pub struct S3 {
    server: Child,
    pub port: u16,
    _data: TempDir,
}

impl S3 {
    /// `weed` is the server's program.
    pub fn start(weed: &Path) -> Self {
        // Another process may take one of the ports first.
        (0..3).find_map(|_| Self::try_to_start(weed)).expect("the S3 server starts")
    }

    fn try_to_start(weed: &Path) -> Option<Self> {
        let data = TempDir::new().expect("a temporary folder can be made");
        fs::write(data.path().join("users.json"), users()).expect("it is writable");
        let mut command = Command::new(weed);
        command.args(["server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3"]);
        command.args(["-master.telemetry=false", "-s3.config=users.json", "-s3.port.iceberg=0"]);
        command.args(["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]);
        command.args(["-volume.max=50", "-volume.minFreeSpace=0"]);
        command.env("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1");
        let listeners = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").expect("a port is free"));
        let ports = listeners.map(|listener| listener.local_addr().expect("it is bound").port());
        for (part, ports) in ["s3", "master", "volume", "filer"].iter().zip(ports.chunks(2)) {
            command.arg(format!("-{part}.port={}", ports[0]));
            command.arg(format!("-{part}.port.grpc={}", ports[1]));
        }
        command.current_dir(data.path()).stdout(Stdio::null()).stderr(Stdio::null());
        let server = command.spawn().expect("the server's program starts");
        let mut s3 = Self { server, port: ports[0], _data: data };

        let started = Instant::now();
        while !s3.is_ready(started.elapsed().as_millis()) {
            let has_ended = s3.server.try_wait().is_ok_and(|status| status.is_some());
            if has_ended || started.elapsed() > Duration::from_secs(90) {
                return None;
            }
            thread::sleep(Duration::from_millis(100));
        }
        Some(s3)
    }

    /// It is ready once an object can be written on the condition that it is new.
    fn is_ready(&self, attempt: u128) -> bool {
        if TcpStream::connect(("127.0.0.1", self.port)).is_err() {
            return false;
        }
        self.create("team", "");
        if !self.create(&format!("team/first-{attempt}"), "yes") {
            return false;
        }
        // Soon after its first write, a new server holds all others back until it has warmed up.
        thread::sleep(Duration::from_secs(2));
        self.create(&format!("team/second-{attempt}"), "yes")
    }

    /// `path` starts with the bucket's name.
    fn create(&self, path: &str, content: &str) -> bool {
        let user = User::DefaultBranch;
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--fail", "--noproxy", "*", "--max-time", "20", "--request", "PUT"]);
        curl.args(["--aws-sigv4", "aws:amz:us-east-1:s3", "--header", "If-None-Match: *"]);
        curl.args(["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]);
        curl.args(["--data-binary", content]);
        curl.args(["--user", &format!("{}:{}", user.key(), user.secret())]);
        curl.arg(format!("http://127.0.0.1:{}/{path}", self.port));
        curl.stdout(Stdio::null()).status().expect("curl starts").success()
    }
}

/// Gives `command` the endpoint at `port` and the keys of `user`, so that it looks for neither.
pub fn sign_in(command: &mut Command, port: u16, user: User) -> &mut Command {
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("AWS_") {
            command.env_remove(name);
        }
    }
    command.env("PRIO_REMOTE", REMOTE).env("AWS_ENDPOINT_URL", format!("http://127.0.0.1:{port}"));
    command.env("NO_PROXY", "127.0.0.1").env("AWS_REGION", "us-east-1");
    command.env("AWS_ACCESS_KEY_ID", user.key()).env("AWS_SECRET_ACCESS_KEY", user.secret())
}

fn users() -> String {
    let rights = [
        (User::DefaultBranch, vec!["Admin", "Read", "List", "Write"]),
        (User::PullRequest, vec!["Read:team", "List:team", "Write:team/app/branches/*"]),
        (User::Laptop, vec!["Read:team", "List:team"]),
    ];
    let identities = rights.map(|(user, actions)| {
        let credentials = json!([{ "accessKey": user.key(), "secretKey": user.secret() }]);
        json!({ "name": user.key(), "credentials": credentials, "actions": actions })
    });
    json!({ "identities": identities }).to_string()
}

impl Drop for S3 {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
