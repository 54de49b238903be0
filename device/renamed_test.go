package device_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"frametop/device/sim"
)

// A renaming gives the new names for a list of old ones.
type renaming func(r *rand.Rand, names []string) []string

func toNonsense(r *rand.Rand, names []string) (renamed []string) {
	for range names {
		renamed = append(renamed, fmt.Sprintf("zq%x", r.Uint32()))
	}
	return renamed
}

func toEachOthers(r *rand.Rand, names []string) []string {
	renamed := slices.Clone(names)
	r.Shuffle(len(renamed), func(i, j int) { renamed[i], renamed[j] = renamed[j], renamed[i] })
	return renamed
}

// runRenamed runs a game whose threads have other names. The outcome has the old names back, to be held against the truth.
func runRenamed(t *testing.T, tr trial, rename renaming) outcome {
	t.Helper()
	machine := &tr.phone.Machine
	engine := cmp.Or(machine.Engine, sim.UnityThreads)
	names := []string{engine[0], engine[1], engine[2], "AudioMixer", "RenderThread", "binder:1_2"}
	for i := range 1 + machine.Spinners {
		names = append(names, fmt.Sprint(engine[3], i))
	}
	machine.Renamed = map[string]string{}
	oldName := map[string]string{}
	for i, name := range rename(rand.New(rand.NewPCG(tr.phone.Seed, 30)), names) {
		machine.Renamed[names[i]] = name
		oldName[name] = names[i]
	}

	o := tr.run(t)
	restore := func(thread *string) *string {
		if thread == nil {
			return nil
		}
		return new(cmp.Or(oldName[*thread], *thread))
	}
	for i := range o.SlowStretches {
		o.SlowStretches[i].Thread = restore(o.SlowStretches[i].Thread)
	}
	for i := range o.Hitches {
		o.Hitches[i].Thread = restore(o.Hitches[i].Thread)
	}
	return o
}

// With -v it prints the figures of docs/performance.md.
func TestCausesDoNotRestOnNames(t *testing.T) {
	for name, c := range map[string]struct {
		rename       renaming
		leastPercent float64
	}{
		"nonsense":     {toNonsense, 85},
		"each other's": {toEachOthers, 75},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var seconds, spikes score
			for seed := range uint64(60) {
				tr, scenes := hardTrial(seed, hardLength)
				scoreBounds(runRenamed(t, tr, c.rename), scenes, &seconds)
			}
			for seed := range uint64(20) {
				tr, long := randomGame(seed, 150*sec)
				scoreSpikes(runRenamed(t, tr, c.rename), long, &spikes)
			}
			seconds.good(t, "slow seconds", c.leastPercent)
			spikes.good(t, "spikes", c.leastPercent)
		})
	}
}
