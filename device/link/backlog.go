package link

const (
	// floodLines is how many lines may wait before a stream counts as flooded.
	floodLines = 10_000
	// maxBacklog bounds the bytes that a phone can make us hold.
	maxBacklog = 32 << 20
)

// Backlog holds the lines of a Stream until they are taken. In a flood it keeps only the vital ones.
type Backlog struct {
	Vital func(line string) bool // nil if all are

	lines []string
	bytes int
}

// Add takes the next line.
func (b *Backlog) Add(line string) {
	if len(b.lines) < floodLines || b.Vital == nil || b.Vital(line) {
		b.lines = append(b.lines, line)
		b.bytes += len(line) + 1
	}
}

// Full reports whether the stream must end. Its reader can then start another from the last line, and so loses no vital one.
func (b *Backlog) Full() bool { return b.bytes >= maxBacklog }

// Take empties the backlog.
func (b *Backlog) Take() []string {
	lines := b.lines
	b.lines = nil
	b.bytes = 0
	return lines
}
