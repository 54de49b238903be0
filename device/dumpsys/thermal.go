package dumpsys

import (
	"bytes"
	"regexp"
	"strconv"
)

// Thermal is the output of `dumpsys thermalservice`. What the phone does not give is nil.
type Thermal struct {
	Status            *int
	SkinC, CPUC, GPUC *float64 // the hottest sensor of each kind
	// Headroom is 0 at 30 °C under the skin's threshold for severe throttling, and 1 at that threshold.
	Headroom *float64
	// Placeholder says that a sensor was left out because it is the one of Android's example code, which never moves.
	Placeholder bool
}

// Android's numbers for the kinds of sensor.
const cpuSensor, gpuSensor, skinSensor = "0", "1", "3"

var (
	sensorRow       = regexp.MustCompile(`^Temperature\{mValue=([-\d.]+), mType=(-?\d+), mName=(.*), mStatus=`)
	placeholderName = regexp.MustCompile(`(?i)^(test|dummy|fake)[ _-]`)
	// The fourth threshold is the one for severe throttling. Android has two spellings.
	thresholdRow = regexp.MustCompile(`(?:mName=|\.name = )(.*?), (?:mHot|\.hot)ThrottlingThresholds ?= ?\[[^,]*,[^,]*,[^,]*, ([\d.]+)`)
)

// ParseThermal passes over the cached temperatures, which come first and can be far off.
func ParseThermal(text []byte) (t Thermal) {
	_, current, _ := bytes.Cut(text, []byte("Current temperatures from HAL:"))
	skins := map[string]float64{}
	raise := func(to **float64, v float64) {
		if *to == nil || v > **to {
			*to = &v
		}
	}
	for _, line := range lines(current) {
		if m := sensorRow.FindSubmatch(line); m != nil {
			c, err := strconv.ParseFloat(string(m[1]), 64)
			to := map[string]**float64{cpuSensor: &t.CPUC, gpuSensor: &t.GPUC, skinSensor: &t.SkinC}[string(m[2])]
			if placeholderName.Match(m[3]) {
				t.Placeholder = true
			} else if err == nil && to != nil && c != 0 && c > -50 && c < 150 {
				raise(to, c)
				if to == &t.SkinC {
					skins[string(m[3])] = c
				}
			}
		} else if m := thresholdRow.FindSubmatch(line); m != nil {
			const scale = 30
			severe, err := strconv.ParseFloat(string(m[2]), 64)
			if c, isSkin := skins[string(m[1])]; err == nil && isSkin && severe > 0 {
				raise(&t.Headroom, max(0, (c-severe+scale)/scale))
			}
		}
	}
	// The status is worked out from the skin sensor, and stays 0 without one. A developer can also fake it.
	head := pairs(text)
	t.Status = between(head["Thermal Status"], 0, 6)
	if t.Status != nil && (*t.Status == 0 && (t.SkinC == nil || head["HAL Ready"] == "false") || head["IsStatusOverride"] == "true") {
		t.Status = nil
	}
	return t
}
