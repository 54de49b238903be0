package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

func (p *Phone) skinC() float64 {
	if p.cfg.Machine.SkinC != nil {
		return p.cfg.Machine.SkinC(p.playedFor())
	}
	return float64(33 + 3*p.cfg.Thermal(p.playedFor()))
}

func (p *Phone) thermal() []byte {
	if p.cfg.NoSkinSensor {
		return []byte("IsStatusOverride: false\nThermal Status: 0\nCached temperatures:\nHAL Ready: false\n")
	}
	const row = "\tTemperature{mValue=%.1f, mType=%d, mName=%s, mStatus=0}\n"
	out := fmt.Appendf(nil, "IsStatusOverride: false\nThermal Status: %d\nCached temperatures:\n"+row,
		p.cfg.Thermal(p.playedFor()), 55.0, 3, "SKIN")
	out = fmt.Appendf(out, "HAL Ready: true\nCurrent temperatures from HAL:\n"+row+row, 2*p.skinC()-12, 0, "AP", p.skinC(), 3, "SKIN")
	return append(out, "Temperature static thresholds from HAL:\n"+
		"\tTemperatureThreshold{mType=3, mName=SKIN, mHotThrottlingThresholds=[NaN, 36.0, 39.0, 42.0, 45.0, 60.0, 90.0]}\n"...)
}

func (p *Phone) battery() []byte {
	minutes := int(p.now / time.Minute)
	return fmt.Appendf(nil, "Current Battery Service state:\n  AC powered: false\n  USB powered: %v\n  present: true\n"+
		"  level: %d\n  scale: 100\n  voltage: 4000\n  temperature: %d\n  Charge counter: %d\n",
		!p.cfg.Machine.Unplugged, max(5, 82-minutes/4), 314+min(minutes, 30)+38*p.cfg.Thermal(p.playedFor()), 45_000*max(5, 82-minutes/4))
}

func (p *Phone) cmd(args []string) []byte {
	switch line := strings.Join(args, " "); {
	case line == fmt.Sprint("package list packages -U --user 0 --uid ", AppUID):
		return fmt.Appendf(nil, "package:%s uid:%d\n", Package, AppUID)
	case strings.HasPrefix(line, "package resolve-activity") && args[len(args)-1] == Package:
		return []byte("priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n" + activity + "\n")
	case strings.HasPrefix(line, "package resolve-activity"):
		return []byte("No activity found\n")
	case line == "battery get -f current_now" && p.cfg.Android >= 15:
		return fmt.Appendf(nil, "%.0f\n", -(0.6+0.9*p.gpuShare(p.now))*1e6)
	case strings.HasPrefix(line, "battery get"):
		return []byte("Unknown get option: -f\n")
	}
	return nil
}

func (p *Phone) gpuService(flags []string) (out []byte) {
	if slices.Contains(flags, "--gpumem") && p.cfg.Android >= 12 {
		out = p.gpuMemory()
	}
	if slices.Contains(flags, "--gpuwork") {
		out = append(out, p.gpuWork()...)
	}
	return out
}

func (p *Phone) gpuMemory() []byte {
	const mb, compositor = 1 << 20, 90 << 20
	const table = "Memory snapshot for GPU 0:\nGlobal total: %d\nProc 612 total: %d\n"
	g := p.living()
	if g == nil {
		return fmt.Appendf(nil, table, compositor, compositor)
	}
	own := int64(300 * mb)
	if more := p.cfg.Machine.GPUMB; more != nil {
		own += int64(mb * more(p.now))
	}
	return fmt.Appendf(nil, table+"Proc %d total: %d\n", compositor+own, compositor, g.pid, own)
}

// gpuWork reports in lumps of 900 ms, as Adreno's driver does.
func (p *Phone) gpuWork() []byte {
	if p.cfg.Machine.GPU != GPUWork {
		return []byte("GPU work information is not available.\n")
	}
	return fmt.Appendf(nil, "GPU work information.\ngpu_id uid total_active_duration_ns total_inactive_duration_ns\n"+
		"1 1000 500 0\n[errors:3]1 %d %.0f 0\n",
		AppUID, p.gpuBusyBy(p.now.Truncate(900*time.Millisecond)))
}

// exitInfo learns of an exit half a second after it.
func (p *Phone) exitInfo() []byte {
	if p.cfg.Android < 11 {
		return []byte("Bad activity command, or no activities match: exit-info\n")
	}
	out := []byte("ACTIVITY MANAGER PROCESS EXIT INFO (dumpsys activity exit-info)\n")
	for i, g := range slices.Backward(p.games()) {
		if g.dead(p.now - time.Second/2) {
			died := time.Unix(0, int64(p.stamp(g.died))).In(zone)
			out = fmt.Appendf(out, "  ApplicationExitInfo #%d:\n    timestamp=%s pid=%d realUid=%d\n"+
				"    process=%s reason=%d (LABEL (IN BRACKETS)) subreason=3 (TOO MANY EMPTY PROCS) status=%d\n"+
				"    importance=100 description=null\n",
				i, died.Format(time.DateTime+".000"), g.pid, AppUID, cmp.Or(p.cfg.Process, Package), g.reason, g.status)
		}
	}
	return out
}
