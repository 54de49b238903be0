// Package bench runs a game again and again on several phones. This file says what runs when, and run.go how one run is made.
package bench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"frametop/device"
	"frametop/device/launch"
	"frametop/device/link"
	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/ui/internal/guard"
	"frametop/ui/internal/job"
	"frametop/ui/live"
)

// Plan is a benchmark.
type Plan struct {
	// ADBFolder, if set, is added to the PATH of the user's commands, so that they find the adb that frametop has found.
	ADBFolder string

	Dir  string
	Runs int // of each variant
	// While Unsure holds for a phone's runs, each variant gets another, up to MostRuns.
	MostRuns int
	Unsure   func([]compare.Entry) bool
	Judging  compare.Options
	Variants []Variant
	Options  sample.Options // with the package in its Filter
	Poll     device.Config
	Ring     job.Ring      // its Dir, if set, gets a folder for each run
	CoolTo   float64       // in °C; 0 for no wait
	CoolFor  time.Duration // at most
	Exec     string
	Launch   launch.Options
	Timeout  time.Duration // of each command
	// Locks, if set, begins the name of the file that keeps a second benchmark off a phone.
	Locks string
	// Tell is given each phone's progress, from that phone's goroutine.
	Tell func(phone int, p Progress)

	shell shell // a test's
}

// Variant is a build, or a setting, that a command puts in place. The command may be empty.
type Variant struct{ Name, Command string }

// Phone is one of the rack.
type Phone struct {
	link.Phone
	Address string // adb's name for it
	Clock   link.Clock
}

// Progress is what a phone is doing.
type Progress struct {
	Phone, Run string
	Stage      string
	State      *live.State      // while it is measured
	Result     *summary.Summary // when a run has ended
}

// turn is one run's place.
type turn struct {
	number int
	Variant
}

// turns go A B B A A B, so that heat and drift fall on all variants alike.
func (p *Plan) turns() (out []turn) {
	variants := slices.Clone(p.Variants)
	if len(variants) == 0 {
		variants = []Variant{{}}
	}
	for number := 1; number <= max(p.Runs, p.MostRuns); number++ {
		for _, v := range variants {
			out = append(out, turn{number, v})
		}
		slices.Reverse(variants)
	}
	return out
}

// Bench is a benchmark whose phones are ready. Close must follow.
type Bench struct {
	plan     Plan
	stations []*station
	// Warnings are about the phones.
	Warnings []string
}

// Prepare checks that each phone answers and has the game. It changes nothing on them.
func Prepare(ctx context.Context, plan Plan, phones []Phone) (*Bench, error) {
	b := &Bench{plan: plan}
	boots := map[string]string{}
	for _, phone := range phones {
		s := &station{Plan: &b.plan, phone: phone}
		s.game = launch.NewGame(phone.Phone, phone.Clock, plan.Options.Filter.Package)
		about, boot, err := s.game.Describe(ctx)
		if err == nil {
			_, err = s.game.Activity(ctx, plan.Launch)
		}
		if err == nil && (boot == "" || boots[boot] == "") {
			err = s.lock(cmp.Or(boot, phone.Address))
		}
		switch {
		case err != nil:
			s.game.Close()
			b.Close()
			return nil, fmt.Errorf("%s: %w", cmp.Or(phone.Address, about.Serial, "the phone"), err)
		case boot != "" && boots[boot] != "":
			s.game.Close()
			warning := fmt.Sprintf("%s is %s on a second connection, and is measured once.", phone.Address, boots[boot])
			b.Warnings = append(b.Warnings, warning)
		default:
			s.about = about
			s.name = about.Serial
			boots[boot] = about.Serial
			b.stations = append(b.stations, s)
		}
	}
	b.tellApart()
	// adb's own order, and a phone's address, can change from night to night.
	slices.SortStableFunc(b.stations, func(a, b *station) int { return cmp.Compare(a.name, b.name) })
	for i, s := range b.stations {
		s.number = i
	}
	return b, nil
}

// Phones describes those that will be measured.
func (b *Bench) Phones() []summary.Device {
	return coll.Map(b.stations, func(s *station) summary.Device { return summary.DeviceOf(s.about, nil) })
}

// lock fails while another benchmark on this computer has the phone. The system lets go if that one dies.
func (s *station) lock(phone string) error {
	if s.Locks == "" {
		return nil
	}
	s.held = flock.New(fmt.Sprintf("%s%.8x.lock", s.Locks, sha256.Sum256([]byte(phone))), flock.SetPermissions(0o644))
	got, err := s.held.TryLock()
	if err == nil && !got {
		return errors.New("another frametop bench is using this phone, and each would spoil the other's runs")
	}
	return err
}

// tellApart names phones by their address where they have the same serial.
func (b *Bench) tellApart() {
	for _, s := range b.stations {
		if slices.ContainsFunc(b.stations, func(other *station) bool { return other != s && other.about.Serial == s.about.Serial }) {
			s.name = s.phone.Address
			s.address = &s.phone.Address
		}
	}
}

// Planned is the number of runs on all of them.
func (b *Bench) Planned() int { return len(b.stations) * b.plan.Runs * max(len(b.plan.Variants), 1) }

// Stopped is the number of runs that a signal cut short.
func (b *Bench) Stopped() (n int) {
	for _, s := range b.stations {
		n += s.stopped
	}
	return n
}

// Run returns the runs that were begun before ctx ended, spoiled ones too, and what could not be saved.
func (b *Bench) Run(ctx context.Context) ([]compare.Entry, error) {
	runs := make([][]compare.Entry, len(b.stations))
	failed := make([]error, len(b.stations))
	var wg sync.WaitGroup
	for i, s := range b.stations {
		wg.Go(func() {
			failed[i] = errors.Join(guard.Call(func() error {
				s.runAll(ctx, &runs[i])
				return nil
			}), s.unsaved)
		})
	}
	wg.Wait()
	return slices.Concat(runs...), errors.Join(failed...)
}

// runAll keeps each run as it ends, so that a panic loses none.
func (s *station) runAll(ctx context.Context, runs *[]compare.Entry) {
	for _, t := range s.turns() {
		roundEnded := len(*runs)%max(len(s.Variants), 1) == 0
		if ctx.Err() != nil || t.number > s.Runs && roundEnded && !s.Unsure(*runs) {
			return
		}
		*runs = append(*runs, s.run(ctx, t))
	}
}

// Close lets go of the phones.
func (b *Bench) Close() {
	for _, s := range b.stations {
		s.game.Close()
		if s.held != nil {
			_ = s.held.Unlock() // it goes with the process in any case
		}
	}
}
