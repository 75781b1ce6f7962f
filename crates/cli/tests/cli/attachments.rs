use std::io::Write;

use crate::program::*;

#[tokio::test]
async fn files_are_attached_and_one_that_cannot_be_read_ends_the_run_before_the_model_is_asked() {
    let service = cms().await;
    let cli = Cli::new(&service, [says("Two crews.")]);
    cli.write("rota.csv", "Crew\r\nNorth\r\n");
    cli.write("blank.txt", "");
    let [rota, blank] = ["rota.csv", "blank.txt"].map(|name| cli.path(name).display().to_string());

    let ran = cli.run(&["ask", "--attach", &rota, "--attach", &blank, "Who works?"]).await;
    assert_eq!((ran.status, cli.model.requests().len()), (2, 0), "{ran:?}");
    assert!(ran.err.contains("“blank.txt” is empty."), "{ran:?}");

    assert_eq!(cli.run(&["ask", "--attach", &rota, "Who works?"]).await.status, 0);
    assert!(cli.last_request().texts("user")[0].contains("\nCrew\nNorth\n"));
}

/// An `.xls` file of 3 MB in which each of 200,000 cells names the same text of 8,000 letters.
fn write_repetitive_workbook(path: &std::path::Path) {
    let record = |kind: u16, words: &[u16], rest: &[u8]| -> Vec<u8> {
        let head = [kind, (2 * words.len() + rest.len()) as u16];
        head.iter().chain(words).flat_map(|word| word.to_le_bytes()).chain(rest.iter().copied()).collect()
    };
    let (begin, end) = (|kind| record(0x0809, &[0x0600, kind, 0, 0, 0, 0, 0, 0], &[]), record(0x000a, &[], &[]));
    let texts = record(0x00fc, &[1, 0, 1, 0, 8000], &[&[0][..], &[b'a'; 8000]].concat());
    let sheet = |start: usize| record(0x0085, &[start as u16, 0, 0, 1], b"A");
    let start = begin(5).len() + texts.len() + sheet(0).len() + end.len();
    let cells =
        (0..20_000).flat_map(|row| (0..10).flat_map(move |column| record(0x00fd, &[row, column, 0, 0, 0], &[])));
    let book = [begin(5), texts, sheet(start), end.clone(), begin(0x10), cells.collect(), end].concat();
    cfb::create(path).unwrap().create_stream("Workbook").unwrap().write_all(&book).unwrap();
}

#[tokio::test]
async fn a_small_file_that_would_fill_the_memory_is_refused() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    write_repetitive_workbook(&cli.path("prices.xls"));
    let ran = cli.run(&["ask", "--attach", cli.path("prices.xls").to_str().unwrap(), "Sum it up"]).await;
    assert!(ran.status == 2 && ran.err.contains("“prices.xls” takes too much memory to read."), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_reader_that_crashes_takes_only_its_file_with_it() {
    let service = cms().await;
    let cli = Cli::new(&service, []);
    write_repetitive_workbook(&cli.path("prices.xls"));
    let ran =
        crate::floods::run_capped(&cli, &["ask", "--attach", cli.path("prices.xls").to_str().unwrap(), "Sum"]).await;
    assert!(ran.status == 2 && ran.err.contains("“prices.xls” is damaged"), "{ran:?}");
}
