//! What must be settled before GTK and WebKitGTK start.

use std::env;
use std::path::Path;

/// Without a display, GTK's start ends in a panic.
pub fn has_display() -> bool {
    ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// The variables that WebKitGTK needs turned on here. The person's own settings win.
pub fn drawing_switches() -> impl Iterator<Item = &'static str> {
    let on_nvidia = Path::new("/proc/driver/nvidia/version").exists()
        || env::var_os("__GLX_VENDOR_LIBRARY_NAME").is_some_and(|vendor| vendor == "nvidia");
    let switches = [
        // That renderer leaves the window blank on NVIDIA's own driver.
        ("WEBKIT_DISABLE_DMABUF_RENDERER", on_nvidia),
        // With no graphics device, as on many virtual desktops, painting through an emulated one is slower.
        ("WEBKIT_SKIA_ENABLE_CPU_RENDERING", !Path::new("/dev/dri").exists()),
    ];
    switches.into_iter().filter_map(|(name, is_needed)| (is_needed && env::var_os(name).is_none()).then_some(name))
}
