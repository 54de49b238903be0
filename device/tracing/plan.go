package tracing

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/link"
	"frametop/device/perfetto"
	"frametop/stats/trace"
)

// Plan says what a trace records.
type Plan struct {
	Package string        // empty for all apps
	Limit   time.Duration // after which it ends by itself
	// Ring keeps only the last moments, in memory. Any other trace is written to its file as it goes.
	Ring bool
	// Small fits all buffers into 32 MB, for a ring that runs beside another and is copied often.
	Small  bool
	Stacks bool // sample the package's call stacks
}

const (
	samplesPerSecond = 100 // of each thread that runs
	maxTraceBytes    = 4_000_000_000
)

// buffers are the sizes of a trace's buffers, in MB.
type buffers struct{ events, frames, processes, stacks int }

func (p Plan) buffers() buffers {
	switch {
	case !p.Small:
		return buffers{events: 64, frames: 8, processes: 2, stacks: 32}
	case p.Stacks:
		return buffers{events: 20, frames: 2, processes: 2, stacks: 8}
	}
	return buffers{events: 28, frames: 2, processes: 2}
}

// config gives each source a buffer of its own, so that slices cannot crowd out frames or the process list.
// processes are those of the package that run now.
func (p Plan) config(processes []string) string {
	// These are names of processes, and an engine may run in a child such as pkg:unity. Android 12 knows no wildcard for sampling.
	names := func(key string) string {
		if p.Package == "" {
			return key + `: "*"`
		}
		list := fmt.Sprintf("%s: %q %[1]s: %[3]q", key, p.Package, p.Package+":*")
		for _, name := range processes {
			if name != p.Package && CheckPackage(name) == nil {
				list += fmt.Sprintf(" %s: %q", key, name)
			}
		}
		return list
	}
	listPolicy := "RING_BUFFER"
	mode := fmt.Sprintf("write_into_file: true\nfile_write_period_ms: 2500\nflush_period_ms: 10000\nmax_file_size_bytes: %d",
		int64(maxTraceBytes))
	if p.Ring {
		listPolicy = "DISCARD"
		mode = fmt.Sprintf("unique_session_name: %q", perfetto.WatchdogSession+"-"+rand.Text())
	}
	const kBPerMB = 1024
	size := p.buffers()
	var b strings.Builder
	fmt.Fprintf(&b, `buffers { size_kb: %d fill_policy: RING_BUFFER }
buffers { size_kb: %d fill_policy: RING_BUFFER }
buffers { size_kb: %d fill_policy: %s }
data_sources { config { name: "linux.ftrace" target_buffer: 0
  ftrace_config { atrace_categories: "gfx" atrace_categories: "view" atrace_categories: "dalvik" %s
    ftrace_events: "sched/sched_switch" ftrace_events: "sched/sched_waking" ftrace_events: "sched/sched_blocked_reason"
    compact_sched { enabled: true } } } }
data_sources { config { name: "android.surfaceflinger.frametimeline" target_buffer: 1 } }
data_sources { config { name: "linux.process_stats" target_buffer: 2
  process_stats_config { scan_all_processes_on_start: true record_thread_names: true } } }
duration_ms: %d
%s
`, size.events*kBPerMB, size.frames*kBPerMB, size.processes*kBPerMB, listPolicy, names("atrace_apps"), p.Limit.Milliseconds(), mode)
	if p.Stacks {
		// A sample names its stack by an id. The ids are defined afresh now and then, or a ring would lose their only definition.
		fmt.Fprintf(&b, `buffers { size_kb: %d fill_policy: RING_BUFFER }
data_sources { config { name: "linux.perf" target_buffer: 3
  perf_event_config { timebase { frequency: %d } callstack_sampling { scope { %s } } } } }
data_sources { config { name: "android.packages_list" target_buffer: 2 packages_list_config { package_name_filter: %q } } }
incremental_state_config { clear_period_ms: 5000 }
`, size.stacks*kBPerMB, samplesPerSecond, names("target_cmdline"), p.app())
	}
	return b.String()
}

// app is the package without the name of a process.
func (p Plan) app() string {
	app, _, _ := strings.Cut(p.Package, ":")
	return app
}

// AskSampling asks the phone whether an app's call stacks can be sampled. If it knows that they cannot, why says so.
func AskSampling(app string, run func(link.Command) (link.Reply, error)) (known bool, why string, _ error) {
	reply, err := run(link.NewCommand("getprop"))
	if err != nil {
		return false, "", err
	}
	if !dumpsys.SamplerStarts(reply.Output) {
		return true, "the phone's sampler is off; adb shell setprop persist.traced_perf.enable 1 may turn it on", nil
	}
	reply, err = run(link.Command{Args: []string{"simpleperf_app_runner", app, "--show-app-type"}, Piped: true}) // from Android 12
	switch string(bytes.TrimSpace(reply.Output)) {
	case "non_profileable":
		return true, trace.NotProfileable + ", unless the phone runs a debug build of Android", err
	case "profileable", "debuggable":
		return true, "", err
	}
	return false, "", err
}
