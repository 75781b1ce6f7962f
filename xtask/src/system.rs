//! What comes from the operating system: installed on Debian and Ubuntu, named elsewhere.

use anyhow::{Context, Result, bail, ensure};

use crate::project::{Run, command};

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Something needed, and the Debian package that holds it. The thing itself is looked for, so it
/// counts however it was installed.
pub struct Need(Thing, &'static str);

enum Thing {
    Program(&'static str),
    Library(&'static str),
    Python,
}

// A C compiler is not listed: xtask could not have been linked without the toolchain that has one.
pub const WINDOW: &[Need] = &[
    Need(Thing::Program("pkg-config"), "pkg-config"),
    Need(Thing::Library("webkit2gtk-4.1"), "libwebkit2gtk-4.1-dev"),
    Need(Thing::Library("dbus-1"), "libdbus-1-dev"),
];

pub const TESTS: &[Need] = &[
    Need(Thing::Python, "python3-venv"),
    Need(Thing::Program("WebKitWebDriver"), "webkit2gtk-driver"),
    Need(Thing::Program("Xvfb"), "xvfb"),
    Need(Thing::Program("xdotool"), "xdotool"),
    Need(Thing::Program("xclip"), "xclip"),
    Need(Thing::Program("dbus-daemon"), "dbus"),
    Need(Thing::Program("dbus-launch"), "dbus-x11"),
    Need(Thing::Program("gnome-keyring-daemon"), "gnome-keyring"),
];

pub const BENCH: &[Need] = &[Need(Thing::Program("time"), "time")];

pub const DEBIAN: &[Need] = &[Need(Thing::Program("dpkg-shlibdeps"), "dpkg-dev")];

impl Thing {
    fn is_missing(&self) -> bool {
        match self {
            Self::Python => {
                let probe = "import ensurepip, sys; sys.exit(sys.version_info < (3, 10))";
                command(PYTHON).args(["-c", probe]).answer().is_none()
            }
            // Windows and macOS come with a web view, and the real window is tested on Linux alone.
            _ if !cfg!(target_os = "linux") => false,
            Self::Program(name) => which::which(name).is_err(),
            Self::Library(name) => command("pkg-config").args(["--exists", name]).answer().is_none(),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Program(name) => format!("the program {name}"),
            Self::Library(name) => format!("the development files of {name}"),
            Self::Python => "Python 3.10 or later, with venv".into(),
        }
    }
}

pub fn provide(groups: &[&[Need]]) -> Result<()> {
    let mut missing: Vec<&Need> =
        groups.iter().copied().flatten().filter(|Need(thing, _)| thing.is_missing()).collect();
    if !missing.is_empty() && cfg!(target_os = "linux") && which::which("apt-get").is_ok() {
        install(&missing.iter().map(|Need(_, package)| *package).collect::<Vec<_>>())?;
        missing.retain(|Need(thing, _)| thing.is_missing());
    }
    let names: String = missing.iter().map(|Need(thing, _)| format!("\n  {}", thing.name())).collect();
    ensure!(missing.is_empty(), "Install these, then try again:{names}");
    Ok(())
}

fn install(packages: &[&str]) -> Result<()> {
    let list = packages.join(" ");
    let advice = format!("Run `apt-get install {list}` as root, then try again");
    let is_root = command("id").arg("-u").answer().is_some_and(|id| id == "0");
    if !is_root && which::which("sudo").is_err() {
        bail!("System packages are missing, and there is no sudo to install them. {advice}.");
    }
    let apt = || {
        let mut apt = command(if is_root { "env" } else { "sudo" });
        apt.args((!is_root).then_some("env")).args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
        apt
    };

    eprintln!("These system packages are missing, and will now be installed: {list}");
    // One broken source fails the update, though the lists that matter may have arrived.
    if let Err(error) = apt().arg("update").run() {
        eprintln!("{error:#} Trying with the package lists as they are.");
    }
    apt().args(["install", "--yes", "--no-install-recommends"]).args(packages).run().context(advice)
}
