// Package units converts between durations and the rounded numbers of a summary.
package units

import (
	"math"
	"strconv"
	"time"
)

// Millis is d in milliseconds.
func Millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// FromMillis converts milliseconds to a duration.
func FromMillis(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// FromSeconds converts seconds to a duration.
func FromSeconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// Round rounds x to a number of decimal places.
func Round(x float64, places int) float64 {
	scale := math.Pow10(places)
	return math.Round(x*scale) / scale
}

// RoundMs is a frame time as a summary gives it.
func RoundMs(d time.Duration) float64 { return Round(Millis(d), 3) }

// Seconds is a time in the run as a summary gives it.
func Seconds(d time.Duration) float64 { return Round(d.Seconds(), 3) }

// Hertz is the rate of something that takes d, to two decimals.
func Hertz(d time.Duration) float64 { return Round(1/d.Seconds(), 2) }

// FrameTimeAt is the length of one frame at a frame rate.
func FrameTimeAt(fps float64) time.Duration { return time.Duration(float64(time.Second) / fps) }

// Percent keeps six decimals, so that one frame in a day's run is not 0.
func Percent(part, whole int) float64 { return Round(100*float64(part)/float64(whole), 6) }

// RoundToDigits keeps some significant digits, for a number whose size is not known beforehand.
func RoundToDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it reads all that FormatFloat writes
	return rounded
}
