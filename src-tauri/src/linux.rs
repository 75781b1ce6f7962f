//! What must be settled before GTK and WebKitGTK start.

use std::env;
use std::path::Path;

pub const PLAIN_RENDERER: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// Without a display, GTK's start ends in a panic.
pub fn has_display() -> bool {
    ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// WebKitGTK's DMA-BUF renderer leaves the window blank on NVIDIA's own driver. With no graphics device, as on many
/// virtual desktops, it emulates one, which is slower than drawing plainly. The person's setting wins.
pub fn needs_plain_renderer() -> bool {
    let on_nvidia = Path::new("/proc/driver/nvidia/version").exists()
        || env::var_os("__GLX_VENDOR_LIBRARY_NAME").is_some_and(|vendor| vendor == "nvidia");
    (on_nvidia || !Path::new("/dev/dri").exists()) && env::var_os(PLAIN_RENDERER).is_none()
}
