//go:build linux

package probe_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"frametop/device/adb"
	"frametop/device/link"
	"frametop/device/probe"
	"frametop/stats/maybe"
	"frametop/stats/series"
)

var game = probe.Game{Package: "test.frametop.game"}

var work = map[string]time.Duration{"UnityMain": 400 * time.Millisecond, "a (b) c": 200 * time.Millisecond}

func TestMain(m *testing.M) {
	if os.Args[0] == game.Package {
		beGame()
		return
	}
	m.Run()
}

func cpuTime(who int) time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(who, &used) // it fails only for a wrong argument
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// beGame has as many threads as its argument says. After a line of input, those in work use up their CPU time.
func beGame() {
	const thisThread = 1
	var named, done sync.WaitGroup
	begin := make(chan struct{})
	threads, _ := strconv.Atoi(os.Args[1])
	for i := range threads {
		name := append([]string{"UnityMain", "a (b) c"}, "idle")[min(i, 2)]
		named.Add(1)
		done.Add(1)
		go func() {
			runtime.LockOSThread()
			_ = os.WriteFile("/proc/thread-self/comm", []byte(name), 0) // the test looks at the names
			named.Done()
			<-begin
			for cpuTime(thisThread) < work[name] {
				continue
			}
			done.Done()
			select {}
		}()
	}
	input := bufio.NewScanner(os.Stdin)
	named.Wait()
	fmt.Println("ready")
	input.Scan()
	close(begin)
	done.Wait()
	fmt.Println("done")
	input.Scan()
}

// startGame returns what makes the game work, and waits for that.
func startGame(tb testing.TB, threads int) (play func()) {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), "/proc/self/exe", strconv.Itoa(threads))
	cmd.Args[0] = game.Package
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
	lines := bufio.NewScanner(out)
	lines.Scan()
	return func() {
		if _, err := io.WriteString(in, "\n"); err != nil || !lines.Scan() {
			tb.Fatal("the game has gone: ", err)
		}
	}
}

// localShell is Android's shell and tools on this computer, behind frametop's own code for an adb shell.
type localShell struct {
	shell link.Shell
	zero  time.Time
}

func openShell(tb testing.TB) localShell {
	tb.Helper()
	mksh, shellErr := exec.LookPath("mksh")
	toybox, toolsErr := exec.LookPath("toybox")
	if shellErr != nil || toolsErr != nil {
		tb.Skip("mksh and toybox are not installed")
	}
	dir := tb.TempDir()
	path := filepath.Join(dir, "adb")
	err := errors.Join(os.Symlink(toybox, filepath.Join(dir, "cat")), os.Symlink(toybox, filepath.Join(dir, "ps")),
		os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\n[ $1 = devices ] && exec echo 'List of devices attached\nhere device'\nPATH='%s' exec '%s'\n", dir, mksh), 0o700))
	shell, connectErr := adb.ADB(path).Phone("here").Connect(tb.Context())
	if err := errors.Join(err, connectErr); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(shell.Close)
	return localShell{shell, time.Now()}
}

func (s localShell) Now() time.Duration { return time.Since(s.zero) }

func (s localShell) Run(ctx context.Context, args ...string) ([]byte, error) {
	reply, err := s.shell.Run(ctx, link.Command{Args: args})
	return reply.Output, err
}

func (s localShell) Cat(ctx context.Context, paths ...string) ([]byte, error) {
	reply, err := s.shell.Run(ctx, probe.CatCommand(paths...))
	return reply.Output, err
}

func read(tb testing.TB, p probe.Probe, sh probe.Shell) probe.Result {
	tb.Helper()
	r, err := p.Read(tb.Context(), sh, game)
	if err != nil || r.Value(series.RSS) == nil {
		tb.Fatal(err, r)
	}
	return r
}

func TestThreadsOfARealProcess(t *testing.T) {
	play := startGame(t, 150)
	sh, load := openShell(t), probe.All(probe.Options{})[0]
	read(t, load, sh)
	read(t, load, sh) // which names the threads to sample
	play()
	r := read(t, load, sh)
	if w := maybe.Value(r.Load).Watched; w == nil || w.Main.Name != "UnityMain" || len(slices.Collect(w.Steps.All())) < 2 {
		t.Errorf("watched: %+v", w)
	}
	if r.Load == nil || len(r.Load.Threads) < 2 || r.Value(series.GameCPU) == nil || r.Value(series.Available) == nil {
		t.Fatalf("%+v", r)
	}
	for _, thread := range r.Load.Threads[:2] {
		if (thread.CPU-work[thread.Name]).Abs() > 40*time.Millisecond || work[thread.Name] == 0 {
			t.Errorf("%+v", r.Load.Threads)
		}
	}
}

// uncountedShell shows the game's threads as a kernel does that does not count their times.
type uncountedShell struct {
	localShell
	t         *testing.T
	root      string
	schedstat string // what each thread's file holds; if that is nothing, there are no files
}

func (s uncountedShell) Cat(ctx context.Context, paths ...string) ([]byte, error) {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if strings.Contains(path, "schedstat") {
			s.t.Errorf("the shell is asked to sample in vain: %s", path)
		}
		if strings.Contains(path, "*") {
			s.mirror(path)
			paths[i] = s.root + path
		}
	}
	return s.localShell.Cat(ctx, paths...)
}

// mirror links to the threads' stat files from under root.
func (s uncountedShell) mirror(pattern string) {
	stats, err := filepath.Glob(pattern)
	err = errors.Join(err, os.RemoveAll(s.root))
	for _, stat := range stats {
		dir := s.root + filepath.Dir(stat)
		err = errors.Join(err, os.MkdirAll(dir, 0o700), os.Symlink(stat, dir+"/stat"))
		if s.schedstat != "" {
			err = errors.Join(err, os.WriteFile(dir+"/schedstat", []byte(s.schedstat), 0o600))
		}
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

func TestThreadsOnAKernelThatDoesNotCount(t *testing.T) {
	for name, schedstat := range map[string]string{"no files": "", "zeros": "0 0 0\n"} {
		t.Run(name, func(t *testing.T) {
			play := startGame(t, 5)
			sh := uncountedShell{localShell: openShell(t), t: t, root: t.TempDir(), schedstat: schedstat}
			load := probe.All(probe.Options{})[0]
			read(t, load, sh)
			play()
			threads := maybe.Value(read(t, load, sh).Load).Threads
			if len(threads) < 2 || threads[0].Name != "UnityMain" || threads[0].HasWaited {
				t.Fatalf("%+v", threads)
			}
			if (threads[0].CPU - work["UnityMain"]).Abs() > 40*time.Millisecond {
				t.Errorf("%+v", threads[0])
			}
			read(t, load, sh) // which would name the threads to sample
		})
	}
}

// It counts the shell, which on a phone takes that time from the game: its sampling, and a reading each second.
func BenchmarkReader(b *testing.B) {
	for _, threads := range []int{3, 70, 150} {
		b.Run(fmt.Sprint(threads, " threads"), func(b *testing.B) { benchmarkReader(b, threads) })
	}
}

func benchmarkReader(b *testing.B, threads int) {
	b.Helper()
	play := startGame(b, threads)
	sh, load := openShell(b), probe.All(probe.Options{})[0]
	play()
	for b.Loop() {
		for range 20 {
			read(b, load, sh)
			time.Sleep(time.Second)
		}
	}
	if read(b, load, sh).Load.Watched == nil {
		b.Fatal("no thread was sampled")
	}
	before := cpuTime(syscall.RUSAGE_CHILDREN)
	sh.shell.Close()
	b.ReportMetric(100*(cpuTime(syscall.RUSAGE_CHILDREN)-before).Seconds()/b.Elapsed().Seconds(), "%-of-a-core")
}
