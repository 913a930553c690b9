//! `cargo bench` times the workloads and a few comparisons. `cargo bench -- NAME…` picks some, and `large` is not run
//! unless it is picked.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use upstar::Session;

const UPSTAR: &str = env!("CARGO_BIN_EXE_upstar");
const SEATING: &str = include_str!("workloads/seating.cgs");

/// A script in `workloads`, the setting that it is given, and its answer. The answers come from CGSuite 2.2 and from an
/// independent program, or extend a period that those show.
type Workload = (&'static str, &'static str, &'static str);

const USUAL: [Workload; 9] = [
    ("blockbusting", "size=2000", "{403*|402*||401|||400*}"),
    ("subtraction", "size=1000000", "200000"),
    ("own-domineering", "size=5", "0"),
    ("heat", "size=200", "true"),
    ("seating", "size=30", "142761242"),
    ("octal", "size=40000", "234"),
    ("clobber", r#"board="LRLR|RLRL|LRLR|RLRL""#, "*"),
    ("amazons", r#"board="L......|R......""#, "238"),
    ("domineering", "size=5", "-3/2"),
];

const LARGE: [Workload; 4] = [
    ("blockbusting", "size=20000", "{4003*|4002*||4001|||4000*}"),
    ("subtraction", "size=10000000", "2000000"),
    ("seating", "size=36", "33546419228"),
    ("domineering", "size=6", "11252"),
];

fn main() {
    let picked: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_picked = |name: &str| picked.iter().any(|picked| picked == name) || picked.is_empty() && name != "large";
    USUAL.iter().filter(|workload| is_picked(workload.0)).for_each(|workload| report(workload, 5));
    let others: [(_, fn()); 4] = [
        ("startup", startup),
        ("theory", theory),
        ("outcome", outcome),
        ("large", || LARGE.iter().for_each(|workload| report(workload, 1))),
    ];
    others.iter().filter(|other| is_picked(other.0)).for_each(|other| other.1());
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The time from the start of a fresh process to its answer, and its peak memory where Linux tells it.
fn report(&(name, setting, answer): &Workload, runs: usize) {
    let (script, mut peak) = (format!("{}/benches/workloads/{name}.cgs", env!("CARGO_MANIFEST_DIR")), None);
    let run = |_| {
        let (start, mut command) = (Instant::now(), Command::new(UPSTAR));
        // It then waits for standard input, so that its memory can still be read.
        command.args(["--set", setting, &script, "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.arg("--stop-on-error").spawn().unwrap();
        let printed = BufReader::new(child.stdout.take().unwrap()).lines().next().and_then(Result::ok);
        let elapsed = start.elapsed().as_secs_f64();
        assert_eq!(printed.as_deref(), Some(answer), "{name}");
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).and_then(|kb| kb.parse().ok());
        child.wait().unwrap();
        elapsed
    };
    let time = median((0..runs).map(run).collect());
    let memory = peak.map_or(String::new(), |kilobytes: u64| format!("{:5} MB", kilobytes >> 10));
    println!("{name:16} {setting:28} {time:7.3} s {memory}");
}

/// Answering `1+1`, against a Rust program that prints one line. They run in turn.
fn startup() {
    let folder = tempfile::tempdir().unwrap();
    let (source, hello) = (folder.path().join("hello.rs"), folder.path().join("hello"));
    std::fs::write(&source, "fn main() { println!(\"2\"); }").unwrap();
    assert!(Command::new("rustc").arg("-O").arg(&source).arg("-o").arg(&hello).status().unwrap().success());
    let time = |command: &mut Command| seconds(|| assert_eq!(command.output().unwrap().stdout, b"2\n"));
    let pair = |_| (time(Command::new(UPSTAR).args(["-e", "1+1"])), time(&mut Command::new(&hello)));
    let (times, ratios) = (0..301).map(pair).map(|(ours, theirs)| (ours, ours / theirs)).unzip();
    println!("startup: {:.1} ms, {:.2} times a program that prints one line", 1e3 * median(times), median(ratios));
}

/// A session with the Seating rules, and no value built.
fn seating() -> Session {
    let mut session = Session::new();
    session.run(&format!("size := 0; {SEATING}")).unwrap();
    session
}

fn time_of(session: &mut Session, statement: &str) -> f64 {
    seconds(|| drop(session.run(statement).unwrap()))
}

/// Each operation in a session of its own, so that none finds the work of another.
fn theory() {
    for operation in ["Describe(LR(30))", "Cool(LR(30),1);", "Thermograph(LR(30));"] {
        let mut session = seating();
        let (building, time) = (time_of(&mut session, "LR(30);"), time_of(&mut session, operation));
        println!("{operation:21} {time:.4} s, {:.3} times the {building:.2} s of building LR(30)", time / building);
    }
}

fn outcome() {
    let [searched, summed] = ["Outcome", "C"].map(|f| time_of(&mut seating(), &format!("{f}(LR(16)+LL(15)+RR(14));")));
    println!("Outcome(LR(16)+LL(15)+RR(14)): {searched:.4} s, {:.0} times faster than C of it", summed / searched);
    let decides = |&count: &usize| {
        let terms: Vec<_> = ["LR(16)", "LL(15)", "RR(14)"].into_iter().cycle().take(count).collect();
        let mut session = seating();
        session.set_time_limit(Some(Duration::from_secs(10)));
        session.run(&format!("Outcome({})", terms.join("+"))).is_ok()
    };
    println!("such terms in turn, each sum decided in 10 s: up to {}", (1..).take_while(decides).count());
}
