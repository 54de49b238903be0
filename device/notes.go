package device

import "frametop/stats/sample"

// notes collects warnings until the next sample takes them.
type notes struct {
	pending []sample.Event
	said    map[string]bool
}

func (n *notes) warn(text string) { n.pending = append(n.pending, sample.Warning(text)) }

// warnOnce is for a state that lasts, and so is noticed again and again.
func (n *notes) warnOnce(text string) {
	if n.said[text] {
		return
	}
	if n.said == nil {
		n.said = map[string]bool{}
	}
	n.said[text] = true
	n.warn(text)
}

func (n *notes) take() []sample.Event {
	events := n.pending
	n.pending = nil
	return events
}
