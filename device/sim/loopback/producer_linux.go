package loopback

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"frametop/device/sim"
	"frametop/device/sim/pftrace"
)

// The numbers of the protobuf fields in Perfetto's wire_protocol.proto and producer_port.proto, by message.
const (
	// IPCFrame
	frameRequestID   = 2
	frameBind        = 3
	frameBindReply   = 4
	frameInvoke      = 5
	frameInvokeReply = 6

	// BindService, its reply, and each method in that
	bindName      = 1
	boundService  = 2
	boundMethod   = 3
	methodID      = 1
	methodName    = 2
	invokeService = 1
	invokeMethod  = 2
	invokeArgs    = 3
	invokeNoReply = 4
	replyProto    = 3

	// GetAsyncCommandResponse, and each command in it
	commandStart   = 1
	commandStop    = 2
	commandFlush   = 5
	sourceInstance = 1
	startConfig    = 2
	flushRequest   = 2

	// DataSourceConfig; a DataSourceDescriptor has its name in the same field
	configName   = 1
	configBuffer = 2

	// RegisterDataSourceRequest
	registerDescriptor = 1

	// CommitDataRequest, and each chunk in it
	commitChunk   = 1
	commitFlushed = 3
	chunkBuffer   = 3
	chunkData     = 4
)

// dataSources names the data source that writes each kind of packet, by the field that such a packet has.
var dataSources = map[protowire.Number]string{
	1:  "linux.ftrace",
	2:  "linux.process_stats",
	76: "android.surfaceflinger.frametimeline",
}

// producer stands for SurfaceFlinger and traced_probes: it offers their data sources to traced, and writes the simulator's packets.
// It sends its chunks through the socket, as a producer without shared memory does.
type producer struct {
	conn  net.Conn
	phone *sim.Phone

	service  int64
	methods  map[string]int64
	requests int64
	writers  map[int64]*writer // by the id of the data source's instance
	created  uint16            // how many writers there have been
}

// writer is one data source in one trace.
type writer struct {
	id      uint16
	source  string
	buffer  int64
	chunks  uint32
	packets uint16 // in pending
	pending []byte
}

func newProducer(conn net.Conn, phone *sim.Phone) (*producer, error) {
	p := &producer{conn: conn, phone: phone, methods: map[string]int64{}, writers: map[int64]*writer{}}
	p.send(pftrace.Nested(frameBind, pftrace.Nested(bindName, []byte("ProducerPort"))))
	frame, err := p.receive()
	if err != nil {
		return nil, err
	}
	bound := frame.message(frameBindReply)
	p.service = bound.numbers[boundService]
	for _, data := range bound.nested[boundMethod] {
		method := decode(data)
		p.methods[method.text(methodName)] = method.numbers[methodID]
	}
	if len(p.methods) == 0 {
		return nil, errors.New("traced offers producers no methods")
	}
	p.call("InitializeConnection")
	for _, name := range dataSources {
		p.call("RegisterDataSource", pftrace.Nested(registerDescriptor, pftrace.Nested(configName, []byte(name))))
	}
	// The replies to this call are traced's commands.
	p.send(pftrace.Nested(frameInvoke, p.invocation("GetAsyncCommand")))
	return p, nil
}

// serve returns when traced has gone.
func (p *producer) serve() {
	defer func() { _ = p.conn.Close() }() // traced has closed its end
	frames := make(chan message)
	go func() {
		defer close(frames)
		for frame, err := p.receive(); err == nil; frame, err = p.receive() {
			frames <- frame
		}
	}()
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			p.writeNewPackets()
		case frame, open := <-frames:
			if !open {
				return
			}
			p.obey(frame.message(frameInvokeReply).message(replyProto))
		}
	}
}

func (p *producer) obey(command message) {
	switch {
	case command.has(commandStart):
		start := command.message(commandStart)
		config := start.message(startConfig)
		p.created++
		w := &writer{id: p.created, source: config.text(configName), buffer: config.numbers[configBuffer]}
		p.writers[start.numbers[sourceInstance]] = w
	case command.has(commandFlush):
		p.writeNewPackets()
		for _, w := range p.writers {
			p.commit(w)
		}
		p.call("CommitData", pftrace.Int(commitFlushed, command.message(commandFlush).numbers[flushRequest]))
	case command.has(commandStop):
		delete(p.writers, command.message(commandStop).numbers[sourceInstance])
	}
}

func (p *producer) writeNewPackets() {
	if len(p.writers) == 0 {
		return
	}
	const packetOfTrace = 1
	for _, packet := range decode(p.phone.TakeTraced()).nested[packetOfTrace] {
		fields := decode(packet)
		for field, source := range dataSources {
			if fields.has(field) {
				p.write(source, packet)
			}
		}
	}
}

// write adds a packet to the chunk of each writer of a source. As on Android, traced gets a chunk only when that is full, or at a flush.
func (p *producer) write(source string, packet []byte) {
	const chunkRoom = 4000 // a page of 4096 bytes, less the headers
	for _, w := range p.writers {
		if w.source != source {
			continue
		}
		if len(w.pending)+len(packet) > chunkRoom {
			p.commit(w)
		}
		w.pending = protowire.AppendBytes(w.pending, packet)
		w.packets++
	}
}

func (p *producer) commit(w *writer) {
	if w.packets == 0 {
		return
	}
	chunk := binary.LittleEndian.AppendUint32(nil, w.chunks)
	chunk = binary.LittleEndian.AppendUint16(chunk, w.id)
	chunk = binary.LittleEndian.AppendUint16(chunk, w.packets)
	p.call("CommitData", pftrace.Nested(commitChunk, pftrace.Int(chunkBuffer, w.buffer), pftrace.Nested(chunkData, chunk, w.pending)))
	w.chunks++
	w.packets = 0
	w.pending = nil
}

func (p *producer) invocation(method string, args ...[]byte) []byte {
	return slices.Concat(
		pftrace.Int(invokeService, p.service),
		pftrace.Int(invokeMethod, p.methods[method]),
		pftrace.Nested(invokeArgs, args...),
	)
}

// call asks for no reply.
func (p *producer) call(method string, args ...[]byte) {
	p.send(pftrace.Nested(frameInvoke, p.invocation(method, args...), pftrace.Int(invokeNoReply, 1)))
}

// send writes a frame after its length.
func (p *producer) send(fields []byte) {
	p.requests++
	frame := append(pftrace.Int(frameRequestID, p.requests), fields...)
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(frame))) //nolint:gosec // a frame holds one chunk at most
	_, _ = p.conn.Write(append(length, frame...))                       // A dead socket shows on the reading side.
}

func (p *producer) receive() (message, error) {
	var length uint32
	if err := binary.Read(p.conn, binary.LittleEndian, &length); err != nil {
		return message{}, err
	}
	frame := make([]byte, length)
	_, err := io.ReadFull(p.conn, frame)
	return decode(frame), err
}

// message is a protobuf message's fields by number.
type message struct {
	numbers map[protowire.Number]int64
	nested  map[protowire.Number][][]byte
}

// decode stops at anything malformed.
func decode(data []byte) message {
	m := message{numbers: map[protowire.Number]int64{}, nested: map[protowire.Number][][]byte{}}
	for {
		field, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return m
		}
		value := data[protowire.SizeTag(field):size]
		switch kind {
		case protowire.VarintType:
			number, _ := protowire.ConsumeVarint(value)
			m.numbers[field] = int64(number) //nolint:gosec // it is only sent back
		case protowire.BytesType:
			inner, _ := protowire.ConsumeBytes(value)
			m.nested[field] = append(m.nested[field], inner)
		default: // No field of another type matters here.
		}
		data = data[size:]
	}
}

func (m message) has(field protowire.Number) bool { return len(m.nested[field]) > 0 }

func (m message) text(field protowire.Number) string {
	return string(slices.Concat(m.nested[field]...))
}

func (m message) message(field protowire.Number) message {
	return decode(slices.Concat(m.nested[field]...))
}
