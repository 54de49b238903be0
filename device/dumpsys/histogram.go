package dumpsys

import (
	"bytes"

	"frametop/stats/frames"
)

const histogramHeading = "histogram is as below:"

// separators stand between buckets. People shorten a histogram with dots.
const separators = " \t,.…"

func isBucketLine(line []byte) bool {
	if len(line) > 0 && !isDigit(line[0]) {
		line = bytes.TrimLeft(line, separators)
	}
	_, rest, ok := leadingCount(line)
	return ok && hasPrefix(rest, "ms=")
}

// histogramReader fills one histogram from one or more lines.
type histogramReader struct {
	into    *frames.Histogram
	next    frames.Bucket
	buckets int // how many were printed
	line    int // the last one read
}

func (h *histogramReader) complete() bool { return h.buckets == frames.NumBuckets }

func (h *histogramReader) read(n int, line []byte) error {
	h.line = n
	for len(line) > 0 {
		if line[0] == ' ' {
			line = line[1:]
			continue
		}
		if !isDigit(line[0]) {
			line = bytes.TrimLeft(line, separators)
			if len(line) == 0 {
				break
			}
		}
		label, rest, ok := leadingCount(line)
		if !ok || !hasPrefix(rest, "ms=") {
			return errorAt(n, "the histogram is cut off or damaged at %s", clip(line))
		}
		count, rest, ok := leadingCount(rest[len("ms="):])
		if !ok {
			return errorAt(n, "the histogram is cut off or damaged at %s", clip(line))
		}
		b := h.next
		if b >= frames.NumBuckets || b.Label() != label {
			b, ok = frames.BucketLabelled(label)
			if !ok {
				return errorAt(n, "timestats has no bucket %dms", label)
			} else if b < h.next {
				return errorAt(n, "bucket %dms is repeated or out of order", label)
			}
		}
		h.into[b] = count
		h.next = b + 1
		line = rest
		h.buckets++
	}
	return nil
}
