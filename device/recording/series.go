package recording

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/series"
)

func (w *Writer) series(l *line, r *series.Reading) seriesReading {
	out := seriesReading{Us: r.At.Microseconds(), OverUs: r.Over.Microseconds()}
	for _, p := range r.Points {
		i, known := w.keys[p.Key]
		if !known {
			i = len(w.keys)
			l.Keys = append(l.Keys, [2]string{string(p.Name), p.Instance})
			w.keys[p.Key] = i
		}
		out.Values = append(out.Values, float64(i), p.Value)
	}
	for _, a := range r.Absent {
		if out.Absent == nil {
			out.Absent = map[string]string{}
		}
		out.Absent[string(a.Name)] = a.Reason
	}
	return out
}

// series passes over the values of a series that only a later release knows.
func (d *decoder) series(r *seriesReading) series.Reading {
	out := series.Reading{At: d.time(r.Us, 0), Over: d.time(r.OverUs, 0), Points: make([]series.Point, 0, len(r.Values)/2)}
	d.within("number of loose items in a list of pairs", int64(len(r.Values)%2), 0, 0)
	for i := 0; i+1 < len(r.Values); i += 2 {
		checkRange(d, "series number", &r.Values[i], 0, float64(len(d.keys)-1))
		if d.err != nil {
			break
		}
		key := d.keys[int(r.Values[i])]
		v := r.Values[i+1]
		if key.def != nil {
			checkRange(d, key.def.Title, &v, key.def.Min, key.def.Max)
			out.Points = append(out.Points, series.Point{Key: key.Key, Value: v})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Absent)) {
		out.Lack(r.Absent[name], series.Name(name))
	}
	return out
}

type seriesKey struct {
	series.Key
	def *series.Def // nil if unknown
}

func (d *decoder) addKeys(keys [][2]string) {
	const maxKeys = 10_000
	if len(d.keys)+len(keys) > maxKeys {
		d.fail("the recording has more than the limit of %d series", maxKeys)
		return
	}
	for _, k := range keys {
		key := seriesKey{Key: series.Key{Name: series.Name(k[0]), Instance: k[1]}}
		if def, known := series.Lookup(key.Name); known {
			key.def = &def
		}
		d.keys = append(d.keys, key)
	}
}

// readingOf repeats heat and battery under the key that a script may read them by. It is nil without any.
func readingOf(all []series.Reading) *reading {
	value := func(name series.Name) (v *float64) {
		for i := range all {
			v = cmp.Or(v, all[i].Value(name))
		}
		return v
	}
	whole := func(name series.Name) *int {
		if v := value(name); v != nil {
			return new(int(*v))
		}
		return nil
	}
	r := reading{
		Thermal:      whole(series.ThermalStatus),
		SkinC:        value(series.SkinC),
		BatteryC:     value(series.BatteryC),
		BatteryLevel: whole(series.BatteryPercent),
	}
	if charging := value(series.Charging); charging != nil {
		r.Charging = new(*charging > 0)
	}
	return maybe.Of(r)
}

// reading decodes heat and battery from a line that has no series, as the first release wrote them.
func (d *decoder) reading(r *reading, at time.Duration) series.Reading {
	const reason = "the phone did not report it"
	checkRange(d, "thermal status", r.Thermal, 0, 6)
	checkRange(d, "battery level", r.BatteryLevel, 0, 100)
	checkRange(d, "temperature", r.BatteryC, -50, 150)
	checkRange(d, "temperature", r.SkinC, -50, 150)
	out := series.Reading{At: at}
	series.AddOr(&out, series.ThermalStatus, r.Thermal, reason)
	series.AddOr(&out, series.SkinC, r.SkinC, reason)
	series.AddOr(&out, series.BatteryC, r.BatteryC, reason)
	series.AddOr(&out, series.BatteryPercent, r.BatteryLevel, reason)
	if r.Charging != nil {
		charging := 0.0
		if *r.Charging {
			charging = 1
		}
		out.Add(series.Charging, charging)
	}
	return out
}
