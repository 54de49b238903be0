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
	skins := map[string]float64{} // °C by the sensor's name
	for _, line := range lines(current) {
		if m := sensorRow.FindSubmatch(line); m != nil {
			t.addSensor(string(m[1]), string(m[2]), string(m[3]), skins)
		} else if m := thresholdRow.FindSubmatch(line); m != nil {
			const scale = 30
			severe, err := strconv.ParseFloat(string(m[2]), 64)
			c, isSkin := skins[string(m[1])]
			if err == nil && isSkin && severe > 0 {
				t.Headroom = higher(t.Headroom, max(0, (c-severe+scale)/scale))
			}
		}
	}
	t.Status = thermalStatus(pairs(text), t.SkinC != nil)
	return t
}

func (t *Thermal) addSensor(value, kind, name string, skins map[string]float64) {
	if placeholderName.MatchString(name) {
		t.Placeholder = true
		return
	}
	c, err := strconv.ParseFloat(value, 64)
	plausible := c != 0 && c > -50 && c < 150
	if err != nil || !plausible {
		return
	}
	switch kind {
	case cpuSensor:
		t.CPUC = higher(t.CPUC, c)
	case gpuSensor:
		t.GPUC = higher(t.GPUC, c)
	case skinSensor:
		t.SkinC = higher(t.SkinC, c)
		skins[name] = c
	}
}

func higher(old *float64, v float64) *float64 {
	if old == nil || v > *old {
		return &v
	}
	return old
}

// thermalStatus is nil if the status means nothing: it is worked out from the skin sensor, and stays 0 without one.
// A developer can also fake it.
func thermalStatus(fields map[string]string, hasSkin bool) *int {
	status := between(fields["Thermal Status"], 0, 6)
	if status == nil || fields["IsStatusOverride"] == "true" {
		return nil
	}
	measured := hasSkin && fields["HAL Ready"] != "false"
	if *status == 0 && !measured {
		return nil
	}
	return status
}
