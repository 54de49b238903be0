package live

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"time"

	"frametop/device/recording"
	"frametop/stats/sample"
)

// traceLog keeps what the report of a trace needs from the run that was measured beside it.
// The readings are kept as a compressed recording, since as samples they would take some 10 MB for each hour.
type traceLog struct {
	began      *time.Duration // on the phone's monotonic clock; nil until there are timestamps
	packed     bytes.Buffer
	compressor *flate.Writer
	recorder   *recording.Writer
	err        error // the first failure to keep a sample
}

func newTraceLog() (*traceLog, error) {
	log := &traceLog{}
	var err error
	log.compressor, err = flate.NewWriter(&log.packed, flate.DefaultCompression)
	if err != nil {
		return nil, err
	}
	log.recorder, err = recording.NewWriter(log.compressor, sample.Options{Source: sample.FromPhone})
	return log, err
}

func (l *traceLog) add(s sample.Sample) {
	for _, p := range s.Presents {
		// A late reply can only make the offset look smaller, so the greatest is the best.
		if l.began == nil || p.Offset > *l.began {
			l.began = new(p.Offset)
		}
	}
	if l.err == nil {
		l.err = l.recorder.Write(s.Readings())
	}
}

// end must come after the last add, and before replay.
func (l *traceLog) end() {
	l.err = errors.Join(l.err, l.recorder.End(), l.compressor.Close())
}

// replay visits the readings in the order in which they came.
func (l *traceLog) replay(visit func(sample.Sample)) error {
	if l.err != nil {
		return fmt.Errorf("keeping the readings beside the trace: %w", l.err)
	}
	reader, err := recording.NewReader(flate.NewReader(bytes.NewReader(l.packed.Bytes())))
	if err != nil {
		return err
	}
	for {
		next, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		visit(next)
	}
}
