//! A scratch desktop: a display, a session bus, a real keyring, a home folder, and a browser that only takes notes.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use tempfile::TempDir;
use tokio::sync::{Semaphore, SemaphorePermit};

/// Only so that a test that would hang fails.
pub const GIVE_UP: Duration = Duration::from_secs(60);

/// WebDriver has no events, so this looks again and again.
pub async fn eventually<T>(mut look: impl AsyncFnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < GIVE_UP {
        if let Some(found) = look().await {
            return Some(found);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    None
}

/// A program, which is killed with all that it started when this is dropped.
pub struct Program(pub Child);

impl Program {
    pub fn start(command: &mut Command) -> Self {
        let started = command.process_group(0).spawn();
        Self(started.unwrap_or_else(|error| panic!("{command:?}: {error}. `cargo xtask test` installs it.")))
    }

    fn first_line(&mut self) -> String {
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }

    fn signal(&mut self, name: &str) {
        let kill = format!("kill -s {name} -- -{}", self.0.id());
        Command::new("sh").args(["-c", &kill]).stderr(Stdio::null()).status().unwrap();
        self.0.wait().unwrap();
    }

    /// Gives it no chance to save anything.
    pub fn kill(&mut self) {
        self.signal("KILL");
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            self.signal("TERM");
        }
    }
}

pub struct Desktop {
    programs: Vec<Program>,
    pub variables: Vec<(&'static str, String)>,
    home: TempDir,
    _turn: SemaphorePermit<'static>,
}

impl Desktop {
    pub async fn start() -> Self {
        // Each window draws in software, and many at once would starve each other.
        static TWO_AT_A_TIME: Semaphore = Semaphore::const_new(2);
        let (_turn, home) = (TWO_AT_A_TIME.acquire().await.unwrap(), tempfile::tempdir().unwrap());
        let mut desktop = Self { programs: vec![], variables: vec![], home, _turn };
        let path = |name: &str| desktop.path(name).display().to_string();
        desktop.variables = vec![
            ("PATH", env::var("PATH").unwrap()),
            ("HOME", path("")),
            ("XDG_RUNTIME_DIR", path("")),
            ("DOCKET_DATA_DIR", path("data")),
            ("BROWSER", path("browser")),
            ("LANG", "C.UTF-8".into()),
            ("NO_AT_BRIDGE", "1".into()),
        ];
        desktop.write("browser", "#!/bin/sh\necho \"$1\" >> \"$HOME/opened\"\n");
        fs::set_permissions(desktop.path("browser"), fs::Permissions::from_mode(0o700)).unwrap();

        let display = desktop.serve("Xvfb", &["-displayfd", "1", "-screen", "0", "1440x1300x24", "-nolisten", "tcp"]);
        desktop.variables.push(("DISPLAY", format!(":{display}")));
        let bus = desktop.serve("dbus-daemon", &["--session", "--nofork", "--print-address"]);
        desktop.variables.push(("DBUS_SESSION_BUS_ADDRESS", bus));

        // It returns once it serves, and ends with the bus.
        let mut keyring = desktop.command("gnome-keyring-daemon");
        let mut keyring = keyring.args(["--unlock", "--components=secrets"]).stdin(Stdio::piped()).spawn().unwrap();
        keyring.stdin.take().unwrap().write_all(b"password").unwrap();
        assert!(keyring.wait().unwrap().success());
        desktop
    }

    /// Starts a server, and gives the address that it prints once it listens.
    fn serve(&mut self, program: &str, arguments: &[&str]) -> String {
        let mut program = Program::start(self.command(program).args(arguments).stdout(Stdio::piped()));
        let address = program.first_line();
        self.programs.push(program);
        address
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables.clone()).current_dir(self.path(""));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub async fn has_quit(&self) {
        eventually(async || (!self.has_window()).then_some(())).await.expect("Docket stayed");
    }

    /// A Docket that was just killed may still hold its name on the bus, and the next would hand over to it.
    pub async fn has_no_docket(&self) {
        let list = ["--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"];
        let is_free = async || {
            let names = self.command("dbus-send").args(list).stdout(Stdio::piped()).output().unwrap().stdout;
            (!String::from_utf8_lossy(&names).contains("SingleInstance")).then_some(())
        };
        eventually(is_free).await.expect("another Docket still runs");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, text: impl ToString) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.to_string()).unwrap();
    }

    /// The addresses that went to the system browser.
    pub fn opened(&self) -> Vec<String> {
        self.read("opened").lines().map(str::to_owned).collect()
    }

    pub async fn wait_for_browser(&self, index: usize) -> String {
        eventually(async || self.opened().get(index).cloned()).await.expect("the browser never opened")
    }

    pub fn files_holding(&self, text: &str) -> String {
        let found = self.command("grep").args(["-rlF", "-D", "skip", "--", text, "."]).stdout(Stdio::piped()).output();
        String::from_utf8(found.unwrap().stdout).unwrap()
    }

    fn xdotool(&self, arguments: &[&str]) -> Option<String> {
        let output = self.command("xdotool").args(arguments).stdout(Stdio::piped()).output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap().trim().to_owned())
    }

    fn window(&self) -> Option<String> {
        self.xdotool(&["search", "--onlyvisible", "--name", "^Docket$"])
    }

    pub fn has_window(&self) -> bool {
        self.window().is_some()
    }

    /// Sends what a window's close button sends. `xdotool` leaves that to a window manager, and this desktop has none.
    pub fn press_close_button(&self) {
        let window: u32 = self.window().unwrap().parse().unwrap();
        let (_, display) = self.variables.iter().find(|(name, _)| *name == "DISPLAY").unwrap();
        let mut server = UnixStream::connect(format!("/tmp/.X11-unix/X{}", &display[1..])).unwrap();
        let mut exchange = |request: &[u8], reply_bytes: usize| {
            let mut reply = vec![0; reply_bytes];
            server.write_all(request).and_then(|()| server.read_exact(&mut reply)).unwrap();
            reply
        };
        let greeting = exchange(b"l\0\x0b\0\0\0\0\0\0\0\0\0", 8);
        exchange(&[], 4 * usize::from(u16::from_le_bytes([greeting[6], greeting[7]])));

        let [protocols, delete] = ["WM_PROTOCOLS", "WM_DELETE_WINDOW"].map(|name| {
            let length = name.len() as u8;
            let intern_atom = [&[16, 0, 2 + length / 4, 0, length, 0, 0, 0], name.as_bytes()].concat();
            exchange(&intern_atom, 32)[8..12].to_vec()
        });
        let window = window.to_le_bytes();
        let client_message = [&[33, 32, 0, 0], &window[..], &protocols, &delete, &[0; 16]].concat();
        let send_event = [&[25, 0, 11, 0], &window[..], &[0; 4], &client_message].concat();
        // The reply to the second request shows that the first has been carried out.
        let get_input_focus = [43, 0, 1, 0];
        exchange(&[&send_event[..], &get_input_focus].concat(), 32);
    }

    pub fn resize_window(&self, width: u32, height: u32) {
        let window = self.window().unwrap();
        self.xdotool(&["windowsize", "--sync", &window, &width.to_string(), &height.to_string()]).unwrap();
    }

    pub fn move_window(&self, x: u32, y: u32) {
        self.xdotool(&["windowmove", "--sync", &self.window().unwrap(), &x.to_string(), &y.to_string()]).unwrap();
    }

    /// The window's place and size.
    pub fn geometry(&self) -> Option<String> {
        let geometry = self.xdotool(&["getwindowgeometry", &self.window()?])?;
        Some(geometry.split_once('\n')?.1.to_owned())
    }

    pub fn windows(&self) -> usize {
        self.window().map_or(0, |all| all.lines().count())
    }

    /// Presses real keys, which reach the native menu as WebDriver's do not.
    pub fn press(&self, keys: &[&str]) {
        self.xdotool(&["windowfocus", "--sync", &self.window().unwrap()]).unwrap();
        self.xdotool(&[&["key"], keys].concat()).unwrap();
    }

    /// As when the person turns to another program.
    pub fn look_away(&self) {
        let root = self.xdotool(&["search", "--maxdepth", "0", "--name", ""]).unwrap();
        self.xdotool(&["mousemove", "0", "0", "windowfocus", "--sync", &root]).unwrap();
    }

    /// The whole screen, with menus and dialogs. It needs ImageMagick.
    pub async fn screenshot(&self, name: &str) {
        let Some(folder) = env::var_os("SCREENSHOTS") else { return };
        // Nothing tells when a native window has been drawn.
        tokio::time::sleep(Duration::from_secs(1)).await;
        let file = PathBuf::from(folder).join(format!("{name}.png"));
        self.command("import").args(["-window", "root"]).arg(file).status().unwrap();
    }

    pub async fn wait_for_dialog(&self, title: &str) -> String {
        let find = async || self.xdotool(&["search", "--onlyvisible", "--name", title]);
        eventually(find).await.unwrap_or_else(|| panic!("no dialog asks “{title}”"))
    }

    /// Presses keys in the native dialog with this title.
    pub async fn answer_dialog(&self, title: &str, keys: &[&str]) {
        let find = || self.xdotool(&["search", "--onlyvisible", "--name", title]);
        let dialog = self.wait_for_dialog(title).await;
        self.xdotool(&["windowfocus", "--sync", &dialog]).unwrap();
        self.xdotool(&[&["key"], keys].concat()).unwrap();
        eventually(async || (find().as_ref() != Some(&dialog)).then_some(())).await.expect("the dialog stayed open");
    }

    pub async fn allow(&self, title: &str) {
        self.answer_dialog(title, &["Tab", "Return"]).await;
    }
}
