// Package series holds the readings that are taken beside the frames: one table that defines them,
// and one store. Whatever records, summarises, checks or draws readings loops over that table.
package series

import (
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"frametop/stats/units"
)

// Name is a series' name in JSON, in recordings and in conditions such as battery_c.max<=40.
type Name string

// The series.
const (
	GameCPU        Name = "game_cpu_percent"
	SystemCPU      Name = "system_cpu_percent" // with an instance for each core
	BusiestThread  Name = "busiest_thread_percent"
	CPUClock       Name = "cpu_clock_mhz"     // of the fastest cluster, with an instance for each
	CPULimit       Name = "cpu_limit_percent" // likewise
	GPU            Name = "gpu_percent"
	GPUClock       Name = "gpu_clock_percent" // of its limit
	GPULimit       Name = "gpu_limit_percent" // of the highest that it has had in the run
	RSS            Name = "rss_mb"
	Swap           Name = "swap_mb"
	Heap           Name = "heap_mb" // anonymous memory, with swap
	FileMemory     Name = "file_mb" // the pages of mapped files that are in RAM
	GPUMemory      Name = "gpu_mb"
	Available      Name = "available_mb"
	MajorFaults    Name = "major_faults_per_s"
	Power          Name = "power_w"
	CPUC           Name = "cpu_c"
	GPUC           Name = "gpu_c"
	Headroom       Name = "thermal_headroom"
	BatteryPercent Name = "battery_percent"
	BatteryC       Name = "battery_c"
	SkinC          Name = "skin_c"
	ThermalStatus  Name = "thermal_status"
	// These are no part of a summary's series.
	Charging Name = "charging" // 1 on external power
	Capacity Name = "battery_capacity_mah"
	Current  Name = "battery_current_ma"
)

// MemoryKinds are the kinds of the game's memory. Some drivers count GPU memory in RSS too, so the kinds are never added up.
var MemoryKinds = []Name{Heap, FileMemory, GPUMemory}

// Direction says which way a series moves when things get worse.
type Direction int

// The directions.
const (
	WorseIfLower  Direction = -1
	NeitherWorse  Direction = 0
	WorseIfHigher Direction = 1
)

// Def defines a series.
type Def struct {
	Name        Name
	Title, Unit string
	Worse       Direction
	Min, Max    float64 // a value beyond these is no reading
	Decimals    int
	Every       time.Duration // how often it is usually read
	// Rate says that a value is of the time since the previous reading. Otherwise it holds until the next.
	Rate bool
	// OfGame says that it is read from the game's processes, and so ends when they do.
	OfGame bool
	// Compared is the figure that a comparison lists by itself, if any.
	Compared Stat
	// MinChange is the smallest change that a trend reports.
	MinChange float64
	hidden    bool
}

const often, slowly = time.Second, 5 * time.Second

var defs = []Def{
	{Name: BusiestThread, Title: "Busiest thread", Unit: "%", Worse: WorseIfHigher, Max: 100, Every: often, Rate: true, Compared: Mean, OfGame: true},
	{Name: GameCPU, Title: "Game's CPU", Unit: "%", Worse: WorseIfHigher, Max: 100, Decimals: 1, Every: often, Rate: true, Compared: Mean, OfGame: true},
	{Name: SystemCPU, Title: "Phone's CPU", Unit: "%", Worse: WorseIfHigher, Max: 100, Decimals: 1, Every: often, Rate: true},
	{Name: CPUClock, Title: "CPU clock", Unit: "MHz", Min: 50, Max: 10_000, Every: often, Rate: true},
	{Name: CPULimit, Title: "CPU clock limit", Unit: "%", Worse: WorseIfLower, Min: 1, Max: 100, Every: often},
	{Name: GPU, Title: "GPU", Unit: "%", Worse: WorseIfHigher, Max: 100, Every: often, Rate: true, Compared: Mean},
	{Name: GPUClock, Title: "GPU clock", Unit: "%", Min: 1, Max: 100, Every: often, Rate: true},
	{Name: GPULimit, Title: "GPU clock limit", Unit: "%", Worse: WorseIfLower, Min: 1, Max: 100, Every: often},
	{Name: RSS, Title: "Game's memory", Unit: "MB", Worse: WorseIfHigher, Max: 1e6, Decimals: 1, Every: often, Compared: Max, OfGame: true},
	{Name: Swap, Title: "Game's swap", Unit: "MB", Worse: WorseIfHigher, Max: 1e6, Decimals: 1, Every: often, OfGame: true},
	{Name: Heap, Title: "Game's heap", Unit: "MB", Worse: WorseIfHigher, Max: 1e6, Decimals: 1, Every: often, OfGame: true},
	{Name: FileMemory, Title: "Game's mapped files", Unit: "MB", Worse: WorseIfHigher, Max: 1e6, Decimals: 1, Every: often, OfGame: true},
	{Name: GPUMemory, Title: "Game's GPU memory", Unit: "MB", Worse: WorseIfHigher, Max: 1e6, Decimals: 1, Every: slowly, OfGame: true},
	{Name: Available, Title: "Available memory", Unit: "MB", Worse: WorseIfLower, Max: 1e7, Every: often},
	{Name: MajorFaults, Title: "Major page faults", Unit: "/s", Worse: WorseIfHigher, Max: 1e7, Every: often, Rate: true, OfGame: true},
	{Name: Power, Title: "Power", Unit: "W", Worse: WorseIfHigher, Min: 0.05, Max: 40, Decimals: 2, Every: slowly, Compared: Mean},
	{Name: SkinC, Title: "Skin temperature", Unit: "°C", Worse: WorseIfHigher, Min: -50, Max: 150, Decimals: 1, Every: slowly, Compared: Max, MinChange: 2},
	{Name: BatteryC, Title: "Battery temperature", Unit: "°C", Worse: WorseIfHigher, Min: -50, Max: 150, Decimals: 1, Every: slowly, Compared: Max, MinChange: 2},
	{Name: CPUC, Title: "CPU temperature", Unit: "°C", Worse: WorseIfHigher, Min: -50, Max: 150, Decimals: 1, Every: slowly},
	{Name: GPUC, Title: "GPU temperature", Unit: "°C", Worse: WorseIfHigher, Min: -50, Max: 150, Decimals: 1, Every: slowly},
	{Name: Headroom, Title: "Thermal headroom used", Worse: WorseIfHigher, Max: 5, Decimals: 3, Every: slowly},
	{Name: ThermalStatus, Title: "Thermal status", Unit: "of 6", Worse: WorseIfHigher, Max: 6, Every: slowly},
	{Name: BatteryPercent, Title: "Battery charge", Unit: "%", Worse: WorseIfLower, Max: 100, Every: slowly},
	{Name: Charging, Max: 1, Every: slowly, hidden: true},
	{Name: Capacity, Min: 500, Max: 30_000, Every: slowly, hidden: true},
	{Name: Current, Min: 10, Max: 10_000, Every: slowly, hidden: true},
}

// Defs are the definitions of a run's series, in the order in which they are shown.
type Defs []Def

// Builtin are the series of a summary that frametop itself reads from a phone.
var Builtin = sync.OnceValue(func() Defs {
	return slices.Clip(slices.DeleteFunc(slices.Clone(defs), func(d Def) bool { return d.hidden }))
})

// Defs are the built-in series, and after them any others that the set has: the game's own, and those of a later release.
func (s Set) Defs() Defs {
	all := Builtin()
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if def, isValue := lookUpValue(name); isValue {
			all = append(all, def)
		} else if _, builtin := Lookup(name); !builtin && s[name] != nil {
			all = append(all, Def{Name: name, Title: string(name), Unit: s[name].Unit, Decimals: 2})
		}
	}
	return all
}

// Lookup is false for a name that this release does not know.
func Lookup(name Name) (Def, bool) {
	for i := range defs {
		if defs[i].Name == name {
			return defs[i], true
		}
	}
	return lookUpValue(name)
}

// Allows reports whether a value can be a reading.
func (d Def) Allows(v float64) bool { return v >= d.Min && v <= d.Max }

// Round drops the digits that a reading does not have.
func (d Def) Round(v float64) float64 {
	if d.Name.IsValue() {
		return units.RoundToDigits(v, significant)
	}
	return units.Round(v, d.Decimals)
}

// roundMean keeps one more digit than a reading has.
func (d Def) roundMean(v float64) float64 {
	d.Decimals++
	return d.Round(v)
}

// Format writes a value with its unit.
func (d Def) Format(v float64) string {
	if d.Name.IsValue() {
		return FormatValue(v)
	}
	number := strconv.FormatFloat(v, 'f', d.Decimals, 64)
	if d.Unit == "%" || d.Unit == "/s" || d.Unit == "" {
		return number + d.Unit
	}
	return number + " " + d.Unit
}
