package frames

import "time"

// The limits that frames are judged by.
const (
	// Slow30Limit and Slow20Limit label the last buckets that are not slow at 30 and 20 FPS.
	Slow30Limit = 34 * time.Millisecond
	Slow20Limit = 50 * time.Millisecond
	// SlowSessionPercent is the share of slow frames above which Google Play calls a session slow.
	SlowSessionPercent = 25.0

	// FrozenLimit is the longest frame that Android does not call frozen.
	FrozenLimit = 700 * time.Millisecond
	// PauseLimit is the longest interval that counts as a frame. A longer one is a pause.
	PauseLimit = 5 * time.Second
	SpikeLimit = 100 * time.Millisecond
)

// Band is how bad a frame is. Later bands are worse.
type Band int

// The bands.
const (
	OnPace Band = iota
	Janky
	Slow30
	Slow20
	Frozen
)

func (b Band) String() string {
	return [...]string{"on pace", "janky", "slow at 30 FPS", "slow at 20 FPS", "frozen"}[b]
}

// slowBand judges a frame by the fixed limits alone. Like Android, it ignores fractions of a millisecond.
func slowBand(label time.Duration) Band {
	switch whole := label.Truncate(time.Millisecond); {
	case label > FrozenLimit:
		return Frozen
	case whole > Slow20Limit:
		return Slow20
	case whole > Slow30Limit:
		return Slow30
	}
	return OnPace
}

// StutterPercent is the share of janky frames from which they can amount to stutter.
const StutterPercent = 1
