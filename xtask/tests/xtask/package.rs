use std::env::consts::ARCH;
use std::fs;

use serde_json::{Value, json};

use crate::checkout::Checkout;

const FEED: (&str, &str) = ("DOCKET_UPDATE_FEED", "https://downloads.example/docket/latest.json");
const PUBLIC_KEY: (&str, &str) = ("DOCKET_UPDATE_KEY", "public");
const PRIVATE_KEY: (&str, &str) = ("TAURI_SIGNING_PRIVATE_KEY", "private");
const INSTALLERS: &str = "target/release/installers";

impl Checkout {
    fn built_for_release() -> Self {
        let checkout = Self::new();
        checkout.write("src-tauri/package-lock.json", "first");
        checkout.add("bin/dpkg-shlibdeps");
        checkout.add("bin/dpkg-deb");
        for program in ["docket", "docket-cli", "docket-practice"] {
            checkout.write(&format!("target/release/{program}"), "as built");
        }
        checkout
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap().trim().to_owned()
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.text(file)).unwrap()
    }

    fn installers(&self) -> Vec<String> {
        let files = fs::read_dir(self.path(INSTALLERS)).unwrap();
        let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn the_package_is_made_from_copies_and_names_the_libraries_that_it_needs() {
    let checkout = Checkout::built_for_release();
    checkout.write(&format!("{INSTALLERS}/an-older-one.deb"), "");

    let outcome = checkout.xtask(&["package"], &[]);

    assert_eq!(outcome.code, Some(0), "{}", outcome.said);
    assert_eq!(checkout.installers(), ["docket-desktop.deb"]);
    assert!(outcome.ran.last().unwrap().starts_with("dpkg-deb --root-owner-group -Zxz -z9 -Sextreme --build"));
    assert_eq!(checkout.text("target/release/docket"), "as built");
    assert_eq!(checkout.text("target/bundler/release/docket"), "as built\npatched for deb");
    assert_eq!(
        checkout.json("deb-config")["bundle"]["linux"]["deb"]["depends"],
        json!(["libc6 (>= 2.34)", "libgtk-3-0"])
    );
}

#[test]
fn with_a_key_the_finished_packages_are_signed_and_listed_in_a_feed() {
    let checkout = Checkout::built_for_release();

    let outcome = checkout.xtask(&["package", "rpm", "deb"], &[FEED, PUBLIC_KEY, PRIVATE_KEY]);

    assert_eq!(outcome.code, Some(0), "{}", outcome.said);
    assert_eq!(
        checkout.json("app-config")["plugins"]["updater"],
        json!({"endpoints": [FEED.1], "pubkey": "public", "requireSignedVersion": true})
    );
    let entry = |kind, signature| json!({"url": format!("https://downloads.example/docket/docket-desktop.{kind}"), "signature": signature});
    assert_eq!(
        checkout.json(&format!("{INSTALLERS}/latest.json")),
        json!({"version": env!("CARGO_PKG_VERSION"), "platforms": {
            format!("linux-{ARCH}-deb"): entry("deb", "signed with xz"),
            format!("linux-{ARCH}-rpm"): entry("rpm", "signed with gzip"),
        }})
    );
}

#[test]
fn the_empty_variables_of_a_workflow_without_secrets_leave_updates_and_signing_off() {
    let checkout = Checkout::built_for_release();

    let outcome = checkout.xtask(&["package"], &[FEED.0, PUBLIC_KEY.0, PRIVATE_KEY.0, "APPLE_ID"].map(|it| (it, "")));

    assert_eq!(outcome.code, Some(0), "{}", outcome.said);
    assert_eq!(checkout.installers(), ["docket-desktop.deb"]);
    assert_eq!(checkout.text("app-config"), "");
    assert!(!checkout.text("bundler-variables").contains("APPLE_ID"));
}

#[test]
fn a_mistake_is_named_before_anything_is_built() {
    let cases: [(&str, &[_], &str); 4] = [
        ("msi", &[], "which has: deb, rpm, appimage"),
        ("deb", &[FEED], "need both"),
        ("deb", &[PRIVATE_KEY], "need both"),
        ("deb", &[(FEED.0, "http://downloads.example/latest.json"), PUBLIC_KEY], "https://"),
    ];
    for (kind, variables, said) in cases {
        let outcome = Checkout::built_for_release().xtask(&["package", kind], variables);

        assert_eq!((outcome.code, outcome.ran.len()), (Some(1), 0));
        assert!(outcome.said.contains(said), "{}", outcome.said);
    }
}
