"""sar and its kin. The fixtures are synthetic and steady, so that any part of one has the same means."""
import random

from support import FIXTURES, MIB, Case

KIB = 1024
# Worked out from each tool's manual. A first row that is since boot differs from the rest, and must not count.
MEANS = {
    "sar.txt": {"cpu.busy": 0.5, "cpu": 2, "cpu.iowait": 0.05, "cpu.steal": 0.02, "net.out": 250 * KIB},
    "sadf.csv": {"disk.read": 1500 * KIB, "disk.read@sda1": 1000 * KIB, "disk.latency@sdb": 0.004},
    "iostat.txt": {"disk.read": 1200 * KIB, "disk.busy": 0.25, "disk.latency": (30 * 0.002 + 10 * 0.006) / 40},
    "pidstat.txt": {"cpu": 1.1, "cpu@api-71": 0.8, "cpu.queued@api-71": 0.1, "rss@cron-72": MIB},
    "vmstat.txt": {"cpu.busy": 0.6, "run_queue": 3, "swap.out": 32 * KIB, "disk.read": 100 * KIB, "switch_rate": 900},
    "dool.csv": {"cpu.busy": 0.25, "net.in": 8000 / 8, "net.out": 16000 / 8},
    "pqos.txt": {"bandwidth": 1536 * MIB, "bandwidth@core4": 512 * MIB, "llc.occupancy": 3 * MIB},
    "turbostat.txt": {"cpu.busy": 0.45, "cpu.busy@core1": 0.3, "power.package": 80},
    "nvidia-smi.csv": {"gpu.busy": 0.5, "gpu.power": 300, "gpu.memory@gpu1": 1024 * MIB},
    "pcm-pcie.txt": {"pcie.write": 6.4e6},
    "table.csv": {"qps@web1": 800, "p99@web2": 0.0375, "p99": 0.025},
}
BANNER = "Linux 6.8.0 (toy) \t{} \t_x86_64_\t(4 CPU)\n\n"


def sar(stamps, idle, date="03/22/26"):
    rows = [f"{stamp}     all   {100 - share:.2f}   {share:.2f}\n" for stamp, share in zip(stamps[1:], idle)]
    return BANNER.format(date) + f"{stamps[0]}     CPU     %user     %idle\n" + "".join(rows)


def asking(metrics):
    return [word for name in metrics for word in ("--metric", name)]


class Tools(Case):
    def test_each_tool(self):
        for name, means in MEANS.items():
            with self.subTest(log=name):
                self.means(self.summary(FIXTURES / name, *asking(means)), means)

    def test_clocks_in_lower_case_or_with_dots(self):
        for stamps in ("11:50:00 am", "12:00:00 pm", "12:10:00 pm"), ("11.50.00", "12.00.00", "12.10.00"):
            with self.subTest(stamps=stamps):
                self.means(self.summary(sar(stamps, (80, 60))), {"cpu.busy": 0.3, "duration": 1200})

    def test_a_second_host_replaces_nothing(self):
        hosts = ("a", 90), ("b", 10)
        rows = [f"{host};60;2026-03-22 10:0{i}:00 UTC;-1;{idle}\n" for host, idle in hosts for i in (1, 2)]
        stamps = "10:00:00", "10:01:00", "10:02:00"
        for log in (
            "# hostname;interval;timestamp;CPU;%idle\n" + "".join(rows),
            sar(stamps, (90, 90)) + sar(stamps, (10, 10)).replace("toy", "other"),
        ):
            run = self.summary(log)
            self.means(run, {"cpu.busy": 0.1})
            self.warned(run, "dropped-row", "several hosts")

    def test_a_sample_without_a_process_is_idle(self):
        log = BANNER.format("03/22/26")
        for second in range(10):
            log += f"10:00:0{second}   UID   PID    %usr %system    %CPU   CPU  Command\n"
            if second in (3, 9):
                log += f"10:00:{second + 1:02}     0    71  100.00    0.00  100.00     0  job\n"
            log += "\n"
        self.means(self.summary(log), {"cpu": 0.2, "duration": 10})

    def test_a_restart_that_no_process_outlives_is_no_idle_time(self):
        log = ""
        for minute, pid in (0, 71), (5, 99):
            log += BANNER.format("03/22/26") + f"10:0{minute}:00   UID   PID    %usr %system    %CPU   CPU  Command\n"
            log += "".join(f"10:0{minute}:0{i}     0    {pid}  100.00    0.00  100.00     0  job\n" for i in (1, 2, 3))
        self.means(self.summary(log), {"cpu": 1})

    def test_a_gpu_that_lacks_a_reading(self):
        gpus = "0, 100 %, 300 W", "1, 40 %, [N/A]"
        rows = [f"2026/03/22 10:00:0{i}.000, {gpu}\n" for i in range(3) for gpu in gpus]
        log = "timestamp, index, utilization.gpu [%], power.draw [W]\n" + "".join(rows)
        self.means(self.summary(log), {"gpu.busy": 0.7})

    def test_a_disk_under_two_names(self):
        for names in ("nvme0c0n1", "nvme0n1"), ("dev8-16", "dev8-17"):
            log = BANNER.format("03/22/26") + "10:00:00   DEV   tps   rkB/s   wkB/s\n"
            log += "".join(f"10:00:0{i}   {name}   1.00   0.00   500.00\n" for i in (1, 2) for name in names)
            self.means(self.summary(log, "--metric", "disk.write"), {"disk.write": 500 * KIB})

    def test_vmstat_that_is_appended_to_or_repeats_its_heading(self):
        def table(*rows):
            lines = (f" 1  0  {read}  0  9  9  1  1 98  0  0 2026-03-22 10:{at}\n" for at, read in rows)
            return " r  b  bi  bo  in  cs us sy id wa st  UTC\n" + "".join(lines)

        first = table(("00:00", 999), ("00:05", 10), ("00:10", 10))
        for second in table(("03:00", 999), ("03:05", 40)), table(("00:15", 40)):
            self.means(self.summary(first + second, "--metric", "disk.read"), {"disk.read": 20 * KIB})

    def test_with_windows_line_ends(self):
        for name, means in MEANS.items():
            with self.subTest(log=name):
                self.means(self.summary((FIXTURES / name).read_text().replace("\n", "\r\n"), *asking(means)), means)

    def test_each_survives_the_native_log(self):
        for name, means in MEANS.items():
            with self.subTest(log=name):
                copy = self.call("export", FIXTURES / name, "--as", "native").stdout
                self.means(self.summary(copy, *asking(means)), means)

    def test_format_3_opens(self):
        means = {"qps@web2": 400, "p99": 0.025, "disk.read": 1500 * KIB, "disk.busy@sdb": 0.3, "lines": 1}
        self.means(self.summary(FIXTURES / "native-3.csv", *asking(means)), means)

    def test_a_restart_keeps_what_a_table_holds(self):
        rows = "".join(f"{second},{second},50,7\n" for second in (1, 2, 3))
        log = "# bwlens log 3\n# holds: readings\ntime [s],a [level],cpu.busy [%],run_queue [level]\n" + rows * 2
        self.means(self.runs_in(log.replace("50", "25", 3))[1], {"cpu.busy": 0.5, "run_queue": 7})

    def spoilt(self, name, variants):
        """A variant's last row is spoilt, and the rows before it give the same means."""
        for content in variants:
            with self.subTest(log=name, ends=content[-60:]):
                self.means(self.summary(content, *asking(MEANS[name])), MEANS[name])

    def test_a_cut_row_is_a_gap(self):
        for name in MEANS:
            text = (FIXTURES / name).read_text().rstrip()
            last = text.rindex("\n") + 2
            self.spoilt(name, (text[:end] for end in range(last, len(text), 3)))

    def test_a_damaged_cell_is_a_gap(self):
        noise = random.Random(1)
        for name in MEANS:
            text = (FIXTURES / name).read_text().rstrip() + "\n"
            last = text.rindex("\n", 0, -1)
            digits = [at for at in range(last + 24, len(text)) if text[at - 1 : at + 1].isdigit()]
            self.spoilt(name, (text[:at] + "?!" + text[at:] for at in noise.choices(digits, k=8)))

    def test_a_summary_speaks_of_what_the_log_holds(self):
        text = self.call("summary", FIXTURES / "pidstat.txt").stdout
        self.assertIn("cpu is highest in api-71 (0.800), cron-72 (0.300)", text)
        self.assertNotIn("perf stat", text)

    def test_a_process_that_comes_and_goes_under_pqos(self):
        text = "Time,PID,Core,IPC,LLC[KB],MBL[MB/s],MBR[MB/s]\n"
        for second in range(11):
            text += f'2026-03-22 10:00:{second:02},"71","0",2.00,10.0,100.0,0.0\n'
            text += f'2026-03-22 10:00:{second:02},"72","1",1.00,10.0,500.0,0.0\n' * (second in (4, 5))
        self.means(self.summary(text), {"bandwidth": 200 * MIB, "ipc": (8 * 2 + 2 * 1.5) / 10})
        self.codes(self.summary(text, "--to", 2), "mean-of-ratios")


class Clocks(Case):
    def test_locales(self):
        plain = ["13:00:00", "13:00:10", "13:00:20"]
        for text in (
            sar(plain, (70, 50)),
            sar([f"01:00:{s}0 PM" for s in range(3)], (70, 50), "03/22/2026"),
            sar(plain, (70, 50), "22.03.2026").replace(".00", ",00"),
            sar([f"13時00分{s}0秒" for s in range(3)], (70, 50), "2026年03月22日"),
        ):
            with self.subTest(log=text):
                run = self.summary(text)
                self.means(run, {"cpu.busy": 0.4, "duration": 20})
                self.assertEqual(run["start"], "2026-03-22T13:00:00+00:00")

    def test_midnight(self):
        run = self.summary(sar(["11:59:50 PM", "12:00:00 AM", "12:00:10 AM"], (70, 50)), "--from", "00:00:00")
        self.means(run, {"cpu.busy": 0.5, "duration": 10})

    def test_the_time_that_a_machine_was_down_is_a_gap(self):
        before, after = sar(["10:00:00", "10:00:10"], (80,)), sar(["10:30:00", "10:30:10"], (40,))
        text = before + "\n10:29:00     LINUX RESTART\t(4 CPU)\n\n" + after.split("\n\n")[1]
        self.means(self.summary(text), {"cpu.busy": 0.4})

    def test_zones_that_differ_get_the_offset(self):
        self.write(sar(["19:00:00", "19:00:03", "19:00:06"], (70, 50)), "sar.txt")
        self.refused(r"try --tz \+09:00", "summary", f"sar.txt+{FIXTURES / 'sadf.csv'}")
        run = self.json("summary", f"sar.txt+{FIXTURES / 'sadf.csv'}", "--tz", "+09:00")["runs"][0]
        self.assertEqual(run["metrics"]["cpu.busy"]["source"], "sar.txt")

    def test_what_cannot_be_read_gets_its_cause(self):
        headless = "".join((FIXTURES / "sadf.csv").read_text().splitlines(keepends=True)[1:])
        since_boot = BANNER.format("03/22/26") + "10:00:00  CPU  %usr  %idle\n10:00:00  all  5.00  95.00\n"
        for content, cause in (headless, "heading"), (b"\x96\xd5\x75\x21\0\0\0\0" * 9, "sadf"), (since_boot, "boot"):
            self.refused(cause, "summary", self.write(content))
