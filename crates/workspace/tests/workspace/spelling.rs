use std::path::Path;

use docket_workspace::spelling::{plain, working_folder};

#[test]
fn a_folder_on_a_share_is_spelt_so_that_programs_can_use_it() {
    let (canonical, by_server) = (r"\\?\UNC\server\share\team", r"\\server\share\team");
    assert_eq!(plain(Path::new(canonical)), Path::new(by_server));
    for (canonical, opened_as, expected) in [
        (canonical, r"Z:\team", r"Z:\team"),
        (canonical, r"\\alias\share\team", by_server),
        (canonical, canonical, by_server),
        (r"C:\team", r"D:\link", r"C:\team"),
        ("/srv/team", "/home/link", "/srv/team"),
        (r"\\?\UNC\server\share\team.", r"Z:\team", r"\\?\UNC\server\share\team."),
    ] {
        assert_eq!(working_folder(Path::new(canonical), Path::new(opened_as)), Path::new(expected));
    }
}
