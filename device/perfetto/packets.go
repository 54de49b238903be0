// Package perfetto streams the parts of a Perfetto trace that say why frames were late.
package perfetto

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"google.golang.org/protobuf/encoding/protowire"
)

// Limits on what is read.
const (
	maxPacket = 64 << 20
	// Decompression may give freeInflation, and maxInflation times the bytes read on top of that.
	freeInflation = 128 << 20
	maxInflation  = 100
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

	errZstd = errors.New("the trace is compressed with zstd, which frametop does not read; decompress it first, or record with deflate")
	errBomb = fmt.Errorf("the trace decompresses to over %d times its size, which is the limit", maxInflation)
	errCut  = errors.New("the trace is cut short or damaged")
)

const (
	packetTag  = 1<<3 | byte(protowire.BytesType)
	bufferSize = 256 << 10
)

// IsTrace judges by the start of a file. A trace begins with the byte for a line feed, and so may a text.
func IsTrace(head []byte) bool {
	if bytes.HasPrefix(head, gzipMagic) || bytes.HasPrefix(head, zstdMagic) {
		return true
	}
	if len(head) < 3 || head[0] != packetTag || head[1] == 0 {
		return false
	}
	if utf8.Valid(head[:max(0, len(head)-utf8.UTFMax)]) && !slices.ContainsFunc(head, func(b byte) bool { return b < '\t' }) {
		return false
	}
	packet, n := protowire.ConsumeBytes(head[1:])
	if n < 0 {
		return true // the first packet is longer than the part of the file that we have
	}
	m := fieldsOf(packet)
	fields := 0
	for m.next() {
		fields++
	}
	return fields > 0 && !m.damaged && (1+n == len(head) || head[1+n] == packetTag)
}

// packet holds the fields of a TracePacket that are read.
type packet struct {
	time                    time.Duration
	clock                   clockID
	sequence                int32
	ftrace, processes       []byte
	snapshot, service       []byte
	defaults, frameEvent    []byte
	config, stats, packages []byte
	trigger                 []byte
	sample, interned        []byte
	cleared, afterLoss      bool
}

// stream is one pass over a trace's packets.
type stream struct {
	visit    func(*packet) error
	file     io.Reader
	read     int64 // bytes of the file
	failed   error // to read the file, as opposed to making sense of it
	inflated int64
	packet   packet
	nested   struct {
		zlib io.ReadCloser
		in   *bufio.Reader
		buf  []byte
	}
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.file.Read(p)
	s.read += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		s.failed = err
	}
	return n, err
}

// readPackets reports whether the trace was cut short or damaged; all before that has been visited.
func readPackets(r io.Reader, visit func(*packet) error) (cut bool, err error) {
	s := &stream{visit: visit, file: r}
	in := bufio.NewReaderSize(s, bufferSize)
	head, _ := in.Peek(len(zstdMagic)) // if reading failed, s.failed has the error
	gzipped := bytes.HasPrefix(head, gzipMagic)
	if bytes.HasPrefix(head, zstdMagic) {
		return false, errZstd
	}
	if gzipped {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return false, fmt.Errorf("the gzip header is damaged: %w", err)
		}
		in = bufio.NewReaderSize(unzipped, bufferSize)
		if head, _ := in.Peek(1); len(head) > 0 && head[0] != packetTag {
			return false, errors.New("the file is gzipped, but is no Perfetto trace; decompress it first")
		}
	}
	err = s.packets(in, new([]byte), gzipped, true)
	if s.failed != nil || !errors.Is(err, errCut) {
		return false, cmp.Or(s.failed, err)
	}
	return true, nil
}

func (s *stream) packets(in *bufio.Reader, buf *[]byte, compressed, outermost bool) error {
	for {
		tag, err := in.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		}
		size, sizeErr := binary.ReadUvarint(in)
		if err != nil || sizeErr != nil || protowire.Type(tag&7) != protowire.BytesType {
			return errCut
		}
		if size > maxPacket {
			return fmt.Errorf("a packet near byte %d claims %d bytes, over the limit of %d MiB", s.read, size, maxPacket>>20)
		}
		if compressed {
			// The fixed charge makes a flood of empty packets trip the limit as quickly as large ones.
			s.inflated += int64(size) + 32
			if s.inflated > freeInflation+maxInflation*s.read {
				return errBomb
			}
		}
		*buf = slices.Grow((*buf)[:0], int(size))[:size]
		if _, err := io.ReadFull(in, *buf); err != nil {
			return errCut
		}
		if tag == packetTag {
			if err := s.decode(*buf, outermost); err != nil {
				return err
			}
		}
	}
}

func (s *stream) decode(data []byte, outermost bool) error {
	p := &s.packet
	*p = packet{}
	m := fieldsOf(data)
	for m.next() {
		switch m.field {
		case packetFtrace:
			p.ftrace = m.data
		case packetProcessTree:
			p.processes = m.data
		case packetClocks:
			p.snapshot = m.data
		case packetTime:
			p.time = time.Duration(m.number)
		case packetSequence:
			p.sequence = m.id()
		case packetClockID:
			p.clock = clockID(m.id())
		case packetDefaults:
			p.defaults = m.data
		case packetService:
			p.service = m.data
		case packetFrameEvent:
			p.frameEvent = m.data
		case packetConfig:
			p.config = m.data
		case packetStats:
			p.stats = m.data
		case packetTrigger:
			p.trigger = m.data
		case packetPackages:
			p.packages = m.data
		case packetSample:
			p.sample = m.data
		case packetInterned:
			p.interned = m.data
		case packetFlags:
			p.cleared = m.number&flagStateCleared != 0
		case packetAfterLoss:
			p.afterLoss = m.number != 0
		case packetZstd:
			return errZstd
		case packetDeflated:
			if !outermost {
				return errors.New("compressed packets are nested, which Perfetto never writes")
			}
			return s.inflate(m.data)
		}
	}
	if m.damaged {
		return errCut
	}
	return s.visit(p)
}

func (s *stream) inflate(data []byte) (err error) {
	n := &s.nested
	if resetter, ok := n.zlib.(zlib.Resetter); ok {
		err = resetter.Reset(bytes.NewReader(data), nil)
	} else {
		n.zlib, err = zlib.NewReader(bytes.NewReader(data))
		n.in = bufio.NewReaderSize(nil, bufferSize)
	}
	if err != nil {
		return errCut
	}
	n.in.Reset(n.zlib)
	return s.packets(n.in, &n.buf, true, false)
}
