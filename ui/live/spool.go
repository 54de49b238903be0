package live

import (
	"fmt"
	"io"
	"sync"
)

// maxSpooled is hours of a recording.
const maxSpooled = 64 << 20

// spool is a Writer that never waits: a goroutine passes on what was written, so a slow disk costs no frame.
// Nothing is passed on after a failure, which the next Write returns.
type spool struct {
	to      io.Writer
	writing sync.WaitGroup

	mu      sync.Mutex
	pending []byte
	busy    bool
	err     error
}

func (s *spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil && len(s.pending) > maxSpooled {
		s.err = fmt.Errorf("the disk is %d MiB behind", maxSpooled>>20)
	}
	if s.err != nil {
		return 0, s.err
	}
	s.pending = append(s.pending, p...)
	if !s.busy {
		s.busy = true
		s.writing.Go(s.drain)
	}
	return len(p), nil
}

func (s *spool) drain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.pending) > 0 {
		data := s.pending
		s.pending = nil
		s.mu.Unlock()
		_, err := s.to.Write(data)
		s.mu.Lock()
		if err != nil {
			s.err = err
			s.pending = nil
		}
	}
	s.busy = false
}

// flush waits for all that was written. No Write may come meanwhile.
func (s *spool) flush() error {
	s.writing.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}
