package probe

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"frametop/device/dumpsys"
	"frametop/stats/sample"
	"frametop/stats/series"
)

func statLine(id int, name string, ticks int) string {
	return fmt.Sprintf("%d (%s) S 1 1 0 0 -1 0 0 0 7 0 %d 1 0 0 20 0 9 0 500 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 17 6 0 0\n", id, name, ticks)
}

var oddTasks = statLine(1, "", 1) + statLine(2, "a (b) c", 2) + "cat: /proc/1/task/9/stat: No such process\n" +
	statLine(3, ") S 1 (", 3) + statLine(4, "two\nlines", 4) + statLine(5, "cut \xe6\x97", 5) + statLine(6, "short", 6)[:40]

func TestThreadNames(t *testing.T) {
	var got []string
	for _, task := range parseTasks([]byte(oddTasks)) {
		got = append(got, fmt.Sprintf("%q:%d", task.name, task.ticks))
	}
	same(t, strings.Join(got, " "), `"":2 "a (b) c":3 ") S 1 (":4 "two\nlines":5 "cut ":6`)
}

func TestThreadsThatComeAndGo(t *testing.T) {
	before := map[int32]task{1: {id: 1, ticks: 500, start: 5}, 2: {id: 2, ticks: 900, start: 5}, 3: {id: 3, ticks: 70, start: 5}}
	now := []task{{id: 1, ticks: 520, start: 5}, {id: 2, ticks: 30, start: 99}, {id: 4, ticks: 40, start: 99}, {id: 5, ticks: 8000, start: 5}}
	same(t, strings.Join(listed(since(now, before), time.Second), ", "), "4  400ms, 2  300ms, 1  200ms")
}

// listed gives the id, the name and the time of each thread that a reading lists.
func listed(tasks []task, elapsed time.Duration) (out []string) {
	load := &sample.Load{Elapsed: elapsed}
	new(processes).listBusiest(tasks, &clusters{}, load)
	for _, t := range load.Threads {
		out = append(out, fmt.Sprintf("%d %s %v", t.TID, t.Name, t.CPU))
	}
	return out
}

func TestAnotherProcessWithTheSameID(t *testing.T) {
	game := processes{all: []*process{{pid: 1}}}
	var r Result
	for _, stat := range []string{statLine(1, "a", 5), strings.Replace(statLine(1, "b", 9), " 500 ", " 777 ", 1)} {
		game.read(&contents{byPath: map[string][]byte{"/proc/1/stat": []byte(stat)}}, 0, &clusters{}, &r)
	}
	if len(r.Gone) != 1 || len(game.all) != 0 {
		t.Errorf("it still follows %v", game.all)
	}
}

func TestCoresThatGoOfflineOrStepBack(t *testing.T) {
	var all cores
	var r series.Reading
	for _, text := range []string{"cpu  100 0 0 100\ncpu0 50 0 0 50\ncpu1 0 0 0 0\ncpu2 5 0 0 5\ncpu3 5 0 0 5\n", "cpu  160 0 0 9000\ncpu0 10 0 0 200\ncpu1 60 0 0 40\n"} {
		all.read(&contents{byPath: map[string][]byte{coresFile: []byte(text)}}, &r)
	}
	same(t, fmt.Sprint(r.Points), "[{{system_cpu_percent } 15} {{system_cpu_percent 1} 60}]")
}

func TestGPUCounters(t *testing.T) {
	for text, want := range map[string]string{" 250000 1000000\n": "[{{gpu_percent } 25}] []", "      0       0\n": "[] [{gpu_percent the GPU's counter stands still}]"} {
		var r series.Reading
		(&gpu{counter: &gpuCounters[1]}).read(&contents{byPath: map[string][]byte{gpuCounters[1].path: []byte(text)}}, &r)
		same(t, fmt.Sprint(r.Points, r.Absent[2:]), want) // after those of the clock
	}
	same(t, fmt.Sprint(parseGPUWork([]byte(gpuWorkTable), 10217)), "7µs true")
}

const gpuWorkTable = "GPU work information.\ngpu_id uid total_active_duration_ns total_inactive_duration_ns\n0 10217 5000 1\n[errors:3]1 10217 2000 9\n1 102170 4 4\n"

func TestCurrentInEachMakersUnit(t *testing.T) {
	for text, want := range map[string]string{"-850000\n": " 0.85", "850\n": " 0.85", "-850": " 0.85", "0": " -", "Unknown get option: -f": " -"} {
		same(t, shown(dumpsys.ParseCurrent([]byte(text))), want)
	}
}

func TestReadingsArePlacedByTheQuickestReply(t *testing.T) {
	const s, ms = time.Second, time.Millisecond
	var c bootClock
	c.place(1001*s, 1*s, 1*s+10*ms)
	if at, doubt := c.place(1002*s, 2*s, 2*s+700*ms); (at-2*s).Abs() > 15*ms || doubt > 25*ms {
		t.Errorf("a late reply is placed at %v ± %v", at, doubt)
	}
	if at, _ := c.place(5000*s, 3*s, 3*s+10*ms); (at - 3*s).Abs() > 15*ms {
		t.Errorf("after the computer has slept, at %v", at)
	}
}

// Whatever a file holds, a reading has only values that its series allows.
func FuzzFiles(f *testing.F) {
	f.Add("cpu  1 2 3 4\ncpu0 1 2 3 4\n"+oddTasks+"VmRSS: 5 kB\n300000 5\n", "cpu  9 9 9 9\ncpu0 9 9 9 9\n"+statLine(1, "", 50)+"300000 9\n")
	f.Add("98 %\n", gpuWorkTable)
	f.Fuzz(func(t *testing.T, first, second string) {
		var all cores
		game, clocks := processes{all: []*process{{pid: 1}}}, clusters{all: []*cluster{{cores: []int64{6}, topKHz: 1e6, hasTimeInState: true}}}
		for i, text := range [][]byte{[]byte(first), []byte(second)} {
			var r Result
			c := &contents{uptime: time.Duration(i) * time.Second, byPath: map[string][]byte{}}
			for _, path := range append(append(game.paths(), clocks.paths()...), coresFile, gpuCounters[0].path, gpuCounters[1].path) {
				c.byPath[path] = text
			}
			clocks.read(c, &r.Reading)
			game.read(c, all.read(c, &r.Reading), &clocks, &r)
			(&gpu{counter: &gpuCounters[i]}).read(c, &r.Reading)
			parseGPUWork(text, 10217)
			parseProcesses(text, "a.b")
			for _, p := range r.Points {
				if def, _ := series.Lookup(p.Name); !def.Allows(p.Value) {
					t.Error(p)
				}
			}
			for i := 0; r.Load != nil && i < len(r.Load.Threads); i++ {
				if thread := r.Load.Threads[i]; thread.CPU <= 0 || thread.CPU > 2*r.Load.Elapsed || thread.Clock > 100 || !utf8.ValidString(thread.Name) {
					t.Error(thread)
				}
			}
		}
	})
}
