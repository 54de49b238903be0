package stats

import "fmt"

// caveats lists what a reader must know of how the run went.
func (s *Session) caveats(sum *Summary, total *surface) (out []string) {
	for _, w := range s.warnings {
		if w.times > 1 {
			w.text = fmt.Sprintf("%s (%d times)", w.text, w.times)
		}
		out = append(out, w.text)
	}
	if lost := sum.missingS(MissingUncounted); lost > 0 {
		text := fmt.Sprintf("The frames that timestats counted leave %.1f s unaccounted for, which count as missing.", lost)
		if s.phone.stallsOnDrop() {
			text += " This Android version can stop counting for 64 frames after a dropped buffer."
		}
		out = append(out, text)
	}
	if s.warmingUp() {
		out = append(out, warmupCaveat)
	}
	if total.whole.assumed {
		out = append(out, "Some frames came with no refresh rate; 60 Hz is assumed for them, unless most are faster than that.")
	}
	return out
}

// The first release saved summaries with this warning, and checks still look for it.
const warmupCaveat = "The warm-up is not over, so these figures are of the warm-up itself."

// layerCaveats warns where the figures may not be those of the game to the end.
func (s *Session) layerCaveats(sum *Summary) []string {
	if s.follow.chosen == nil || s.follow.pinned {
		return nil
	}
	current := s.follow.layer().newest()
	if h := sum.Handover; h != nil {
		return []string{fmt.Sprintf("The followed layer changed at %s, from %s to %s. The figures are of the second alone.",
			Period{StartS: h.AtS}.clock(), h.From, current.name)}
	}
	for _, sf := range s.ordered {
		if sf.kind == SurfaceView && sf.pkg == "" && current.kind != SurfaceView && sf.frames > current.frames && s.opts.Filter.Layer == "" {
			return []string{fmt.Sprintf("%s drew more frames than the followed layer, and may be the game: it names no app.", sf.name)}
		}
	}
	if !s.opts.Source.live() || s.previousPoll-current.lastFrame < abandonAfter {
		return nil
	}
	for _, sf := range s.ordered {
		if sf.kind != System && sf.frames >= minGameFrames && sf.lastFrame > current.lastFrame+promoteAfter {
			return []string{fmt.Sprintf("%s stopped drawing at %s, and %s drew after it. The figures are of the first alone.",
				current.name, Clock(current.lastFrame), sf.name)}
		}
	}
	return nil
}
