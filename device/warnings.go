package device

import "frametop/stats/sample"

// warningQueue collects warnings until the next sample takes them.
type warningQueue struct {
	pending []sample.Event
	seen    map[string]bool
}

func (q *warningQueue) add(text string) { q.pending = append(q.pending, sample.Warning(text)) }

// addOnce is for a state that lasts, and so is noticed again and again.
func (q *warningQueue) addOnce(text string) {
	if q.seen[text] {
		return
	}
	if q.seen == nil {
		q.seen = map[string]bool{}
	}
	q.seen[text] = true
	q.add(text)
}

func (q *warningQueue) take() []sample.Event {
	events := q.pending
	q.pending = nil
	return events
}
