//! What a run was measured on.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::counter;

#[derive(Serialize, Deserialize)]
pub struct Processor {
    /// Its name where Linux tells it, and otherwise its architecture.
    pub cpu: String,
    /// Generations can share a name. On ARM these are the implementer and the part.
    pub cpu_family: Option<u32>,
    pub cpu_model: Option<u32>,
}

impl Processor {
    pub fn this() -> Self {
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let field = |wanted: &str| {
            let mut fields = info.lines().filter_map(|line| line.split_once(':'));
            fields.find(|(name, _)| name.trim() == wanted).map(|(_, value)| value.trim())
        };
        let on_arm = |name| u32::from_str_radix(field(name)?.strip_prefix("0x")?, 16).ok();
        let (cpu_family, cpu_model) = x86_generation()
            .map_or_else(|| (on_arm("CPU implementer"), on_arm("CPU part")), |found| Some(found).unzip());
        Self { cpu: field("model name").unwrap_or(std::env::consts::ARCH).into(), cpu_family, cpu_model }
    }

    /// As far as both tell.
    pub fn is_like(&self, other: &Self) -> bool {
        let agree = |a: Option<u32>, b: Option<u32>| a.zip(b).is_none_or(|(a, b)| a == b);
        self.cpu == other.cpu && agree(self.cpu_family, other.cpu_family) && agree(self.cpu_model, other.cpu_model)
    }
}

impl std::fmt::Display for Processor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.cpu_family.zip(self.cpu_model) {
            Some((family, model)) => write!(f, "{} (family {family}, model {model})", self.cpu),
            None => f.write_str(&self.cpu),
        }
    }
}

#[cfg(target_arch = "x86_64")]
fn x86_generation() -> Option<(u32, u32)> {
    let signature = std::arch::x86_64::__cpuid(1).eax;
    let bits = |from: u32, count: u32| (signature >> from) & ((1 << count) - 1);
    Some((bits(8, 4) + bits(20, 8), bits(4, 4) + (bits(16, 4) << 4)))
}

#[cfg(not(target_arch = "x86_64"))]
fn x86_generation() -> Option<(u32, u32)> {
    None
}

/// The counter's ticks in a second, to the nearest 100 kHz.
pub fn counter_hz() -> u64 {
    // Of several tries, one is surely not interrupted between its two readings.
    let both_clocks = || {
        let read = |_| (counter::now(), Instant::now(), counter::now());
        (0..5).map(read).min_by_key(|(before, _, after)| after.saturating_sub(*before)).expect("there were five")
    };
    let (first_tick, start, _) = both_clocks();
    std::thread::sleep(Duration::from_millis(30));
    let (last_tick, end, _) = both_clocks();
    let hz = last_tick.saturating_sub(first_tick) as f64 / (end - start).as_secs_f64();
    (hz as u64 + 50_000) / 100_000 * 100_000
}

/// How many processors this process may use.
pub fn processors() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The processor time that has been used so far, as far as the system tells.
pub struct Usage {
    /// Only this thread's time shows waiting, because helper threads add theirs to the process's.
    thread: Option<Duration>,
    process: Option<Duration>,
    system: Option<SystemUsage>,
}

impl Usage {
    pub fn now() -> Self {
        #[cfg(unix)]
        let [thread, process] = [rustix::time::ClockId::ThreadCPUTime, rustix::time::ClockId::ProcessCPUTime]
            .map(|clock| rustix::time::clock_gettime(clock).try_into().ok());
        #[cfg(not(unix))]
        let [thread, process] = [None; 2];
        let system = std::fs::read_to_string("/proc/stat").ok().and_then(|text| SystemUsage::parse(&text));
        Self { thread, process, system }
    }

    pub fn share_waiting_since(&self, start: &Self, elapsed: Duration) -> Option<f64> {
        Some(1.0 - (self.thread? - start.thread?).div_duration_f64(elapsed))
    }

    /// How busy other programs kept the processors beside this thread's.
    pub fn share_of_others_busy_since(&self, start: &Self, elapsed: Duration) -> Option<f64> {
        let (now, before) = (self.system.as_ref()?, start.system.as_ref()?);
        // Linux counts in hundredths of a second.
        if now.processors < 2 || elapsed < Duration::from_millis(500) {
            return None;
        }
        let share = now.busy.checked_sub(before.busy)? as f64 / now.total.checked_sub(before.total)?.max(1) as f64;
        let ours = (self.process? - start.process?).div_duration_f64(elapsed);
        Some(((share * now.processors as f64 - ours) / (now.processors - 1) as f64).min(1.0))
    }
}

/// The ticks of all processors together.
struct SystemUsage {
    processors: usize,
    busy: u64,
    total: u64,
}

impl SystemUsage {
    /// From Linux's `/proc/stat`.
    fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines().filter(|line| line.starts_with("cpu"));
        let ticks: Vec<u64> = lines.next()?.split_whitespace().filter_map(|field| field.parse().ok()).collect();
        let [user, nice, system, idle, iowait, irq, softirq, steal] = *ticks.first_chunk()?;
        let busy = user + nice + system + irq + softirq;
        Some(Self { processors: lines.count(), busy, total: busy + idle + iowait + steal })
    }
}

#[test]
fn own_time_is_not_counted_as_that_of_others() {
    let usage = |seconds, ticks: &str| Usage {
        thread: Some(Duration::from_secs(seconds)),
        process: Some(Duration::from_secs(seconds)),
        system: SystemUsage::parse(&format!("cpu  {ticks}\ncpu0 0\ncpu1 0\ncpu2 0\nintr 5")),
    };
    let (start, end) = (usage(1, "100 0 0 100 0 0 0 0 0 0"), usage(5, "650 0 50 700 0 0 0 0 0 0"));
    assert_eq!(end.share_of_others_busy_since(&start, Duration::from_secs(4)), Some(0.25));
    assert_eq!(end.share_waiting_since(&start, Duration::from_secs(8)), Some(0.5));
}
