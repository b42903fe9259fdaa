//! Fetches from web servers on the loopback interface, which misbehave in every way.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, io, thread};

use harena_vfs::{Chosen, fetched_folder};
use sha2::{Digest, Sha256};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::*;

const PAK: [u8; 5000] = [7; 5000];

fn zip(names: &[&str]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for name in names {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(&PAK).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn release() -> Vec<u8> {
    zip(&["openarena-0.8.8/baseoa/pak0.pk3", "openarena-0.8.8/COPYING", "openarena-0.8.8/openarena.exe"])
}

fn source(archive: &[u8], sites: &[&Site]) -> Source {
    Source {
        mirrors: sites.iter().map(|site| Mirror::Web(site.url.clone())).collect(),
        sha256: Sha256::digest(archive).iter().map(|byte| format!("{byte:02X}")).collect(),
        bytes: Some(archive.len() as u64),
    }
}

struct Site {
    url: String,
    /// The byte that each request asked to start from.
    requests: Arc<Mutex<Vec<usize>>>,
}

impl Site {
    fn new(answer: impl Fn(usize, &mut TcpStream) -> io::Result<()> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self {
            url: format!("http://{}/oa.zip", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = site.requests.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let range =
                    head.iter().find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-'));
                let from = range.map_or(0, |from| from.parse().unwrap());
                requests.lock().unwrap().push(from);
                answer(from, &mut stream).ok();
            }
        });
        site
    }

    /// One that hangs up after `most` bytes of each answer.
    fn with(file: Vec<u8>, most: usize) -> Self {
        Self::new(move |from, stream| send(&file, from, most, stream))
    }

    fn requests(&self) -> Vec<usize> {
        self.requests.lock().unwrap().clone()
    }
}

fn send(file: &[u8], from: usize, most: usize, stream: &mut TcpStream) -> io::Result<()> {
    let (length, rest) = (file.len(), &file[from..]);
    let status = match from {
        0 => "200 OK".to_owned(),
        _ if rest.is_empty() => "416 Past the end".to_owned(),
        _ => format!("206 Part\r\nContent-Range: bytes {from}-{}/{length}", length - 1),
    };
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", rest.len())?;
    stream.write_all(&rest[..most.min(rest.len())])
}

fn fetch(source: Source, home: &Path) -> Result<Chosen, FetchError> {
    Job::start(source, home).outcome(Duration::from_secs(600)).unwrap()
}

/// Every file in `folder` and below, but the lock.
fn files(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).unwrap().flatten().filter(|entry| entry.file_name() != "lock") {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => names.extend(files(&entry.path()).iter().map(|inner| format!("{name}/{inner}"))),
            false => names.push(name),
        }
    }
    names.sort();
    names
}

#[track_caller]
fn assert_fetched(home: &Path) {
    assert_eq!(
        files(home),
        ["COPYING", "baseoa/pak0.pk3"].map(|it| format!("game-data/openarena-0.8.8/{it}"))
    );
    assert_eq!(fs::read(fetched_folder(home).join("baseoa/pak0.pk3")).unwrap(), PAK);
}

fn leave_part(home: &Path, source: &Source, bytes: &[u8]) {
    fs::create_dir_all(home.join("game-data")).unwrap();
    fs::write(home.join(format!("game-data/{}.part", source.sha256[..16].to_lowercase())), bytes).unwrap();
}

#[test]
fn a_download_that_keeps_breaking_goes_on_where_it_broke_and_is_not_made_twice() {
    let (home, site) = (tempfile::tempdir().unwrap(), Site::with(release(), 6000));

    for _ in 0..2 {
        let chosen = fetch(source(&release(), &[&site]), home.path()).unwrap();
        assert_eq!(chosen.folder, fetched_folder(home.path()));
    }

    assert_fetched(home.path());
    assert_eq!(site.requests(), [0, 6000, 12000]);
}

#[test]
fn bad_mirrors_are_passed_over_and_cost_nothing_of_what_has_come() {
    let dying = Site::new(|from, stream| if from == 0 { send(&release(), 0, 4000, stream) } else { Ok(()) });
    let missing = Site::new(|_, stream| write!(stream, "HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n"));
    let page = Site::new(|_, stream| send(b"<html>", 0, usize::MAX, stream));
    let (home, good) = (tempfile::tempdir().unwrap(), Site::with(release(), usize::MAX));

    fetch(source(&release(), &[&dying, &missing, &page, &good]), home.path()).unwrap();

    assert_fetched(home.path());
    assert_eq!(good.requests(), [4000]);
}

#[test]
fn a_mirror_that_cannot_resume_starts_again() {
    let (home, site) = (tempfile::tempdir().unwrap(), Site::new(|_, it| send(&release(), 0, usize::MAX, it)));
    let source = source(&release(), &[&site]);
    leave_part(home.path(), &source, &release()[..900]);

    fetch(source, home.path()).unwrap();

    assert_fetched(home.path());
}

#[test]
fn a_spoiled_part_is_fetched_again_and_a_whole_one_is_not() {
    let (whole, spoiled) = (release(), vec![0; 900]);
    for (part, is_size_known, requests) in [
        (&spoiled, true, vec![900, 0]),
        (&[&whole[..], b"more"].concat(), true, vec![0]),
        (&whole, true, vec![]),
        (&whole, false, vec![whole.len()]),
    ] {
        let (home, site) = (tempfile::tempdir().unwrap(), Site::with(release(), usize::MAX));
        let source =
            Source { bytes: is_size_known.then_some(whole.len() as u64), ..source(&whole, &[&site]) };
        leave_part(home.path(), &source, part);

        fetch(source, home.path()).unwrap();

        assert_fetched(home.path());
        assert_eq!(site.requests(), requests);
    }
}

#[test]
fn a_file_with_the_wrong_checksum_is_never_used_or_kept() {
    let mut forged = release();
    forged[100] ^= 1;
    let (home, site) = (tempfile::tempdir().unwrap(), Site::with(forged, usize::MAX));

    let message = fetch(source(&release(), &[&site]), home.path()).unwrap_err().to_string();

    assert!(message.contains("127.0.0.1") && message.contains("wrong SHA-256"), "{message}");
    assert_eq!(files(home.path()), [""; 0]);
}

#[test]
fn a_silent_download_keeps_others_out_until_it_is_cancelled_and_is_then_taken_up() {
    let stalling = Site::new(|_, stream| send(&release(), 0, 3000, stream).and(stream.read_exact(&mut [0])));
    let (home, good) = (tempfile::tempdir().unwrap(), Site::with(release(), usize::MAX));
    let job = Job::start(source(&release(), &[&stalling]), home.path());
    while job.progress().done < 3000 {
        assert!(job.outcome(Duration::from_millis(5)).is_none());
    }
    assert!(matches!(fetch(source(&release(), &[&good]), home.path()), Err(FetchError::Busy(_))));

    job.cancel();
    assert!(matches!(job.outcome(Duration::from_secs(600)), Some(Err(FetchError::Cancelled))));
    fetch(source(&release(), &[&good]), home.path()).unwrap();

    assert_fetched(home.path());
    assert_eq!(good.requests(), [3000]);
}

#[test]
fn only_paks_and_papers_are_unpacked_and_only_into_their_folder() {
    let archive = zip(&[
        "baseoa/pak0.pk3",
        "../COPYING",
        "../../out.pk3",
        "baseoa/../../../out.pk3",
        r"baseoa/..\..\out.pk3",
        "x/baseoa/autoexec.cfg",
        "x/OpenArena.app/baseoa/pak1.pk3",
    ]);
    let disk = tempfile::tempdir().unwrap();
    let (home, file) = (disk.path().join("home"), disk.path().join("my.zip"));
    fs::write(&file, &archive).unwrap();

    fetch(Source { mirrors: vec![file.as_os_str().into()], ..source(&archive, &[]) }, &home).unwrap();

    assert_fetched(&home);
    assert_eq!(files(disk.path()).len(), 3);
}

#[test]
fn an_archive_without_the_game_leaves_nothing() {
    for archive in [zip(&["x/baseoa/pak1.pk3"]), b"no zip".to_vec()] {
        let (home, site) = (tempfile::tempdir().unwrap(), Site::with(archive.clone(), usize::MAX));

        assert!(matches!(fetch(source(&archive, &[&site]), home.path()), Err(FetchError::Archive(_))));
        assert_eq!(files(home.path()), [""; 0]);
    }
}

#[test]
fn the_users_files_in_a_folder_that_has_lost_the_game_are_kept() {
    let (home, site) = (tempfile::tempdir().unwrap(), Site::with(release(), usize::MAX));
    fs::create_dir_all(fetched_folder(home.path())).unwrap();
    fs::write(fetched_folder(home.path()).join("mine.txt"), "").unwrap();

    fetch(source(&release(), &[&site]), home.path()).unwrap();

    assert!(home.path().join("game-data/incomplete-1/mine.txt").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_says_so_and_blames_no_mirror() {
    let (home, site) = (tempfile::tempdir().unwrap(), Site::with(release(), usize::MAX));
    let full = WriteError::at(home.path())(fs::write("/dev/full", "x").unwrap_err());
    assert!(full.to_string().ends_with("the disk is full") && FetchError::from(full).is_disk_full());

    fs::write(home.path().join("game-data"), "in the way").unwrap();
    assert!(matches!(fetch(source(&release(), &[&site]), home.path()), Err(FetchError::Write(_))));
    assert_eq!(site.requests(), []);
}

#[test]
fn a_choice_lasts_until_it_is_forgotten() {
    let home = tempfile::tempdir().unwrap();
    let chosen = Chosen { folder: std::env::temp_dir().join("Zoë's; #3 "), base_game: "baseq3".to_owned() };

    remember(home.path(), &chosen).unwrap();
    assert_eq!(Chosen::read(home.path()).unwrap(), Some(chosen));

    forget(home.path()).and_then(|()| forget(home.path())).unwrap();
    assert_eq!(files(home.path()), [""; 0]);
}

#[test]
fn a_mirrors_name_has_no_password() {
    assert_eq!(
        Mirror::Web("https://ana:secret@example.org/a?key".to_owned()).to_string(),
        "https://example.org"
    );
}
