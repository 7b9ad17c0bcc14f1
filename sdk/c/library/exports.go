// Code generated from tandem.h by internal/glue. DO NOT EDIT.

package main

/*
#include "tandem.h"
typedef char *char_p;
typedef const char *const_char_p;
typedef const void *const_void_p;
typedef size_t *size_t_p;
typedef tandem_link *tandem_link_p;
typedef tandem_link_stats *tandem_link_stats_p;
typedef tandem_seconds *tandem_seconds_p;
typedef uint64_t *uint64_t_p;
typedef void *void_p;
*/
import "C"

import (
	"unsafe"

	"github.com/tandem/tandem/sdk/c/internal/api"
)

//export tandem_live_handles
func tandem_live_handles(count C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.size_t]("count", required("count", unsafe.Pointer(count)))
	countResult, err := api.LiveHandles()
	c.err = err
	store(unsafe.Pointer(count), C.size_t(countResult))
	return
}

//export tandem_link_dial
func tandem_link_dial(address C.const_char_p, link C.tandem_link_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_link]("link", required("link", unsafe.Pointer(link)))
	linkResult, err := api.LinkDial(textIn("address", unsafe.Pointer(required("address", unsafe.Pointer(address)))))
	c.err = err
	store(unsafe.Pointer(link), C.tandem_link(linkResult))
	return
}

//export tandem_link_state
func tandem_link_state(link C.tandem_link) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.LinkState(use[*api.Link](&c, api.Handle(link)))
	c.err = err
	return
}

//export tandem_link_key
func tandem_link_key(link C.tandem_link, buffer C.char_p, capacity C.size_t, length C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	clearText("buffer", unsafe.Pointer(buffer), capacity)
	text, err := api.LinkKey(use[*api.Link](&c, api.Handle(link)))
	c.err = err
	c.copyText(text, unsafe.Pointer(buffer), capacity, unsafe.Pointer(length))
	return
}

//export tandem_link_write
func tandem_link_write(link C.tandem_link, data C.const_void_p, size C.size_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.LinkWrite(use[*api.Link](&c, api.Handle(link)), bytesIn("data", unsafe.Pointer(data), size))
	c.err = err
	return
}

//export tandem_link_read
func tandem_link_read(link C.tandem_link, buffer C.void_p, capacity C.size_t, size C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.size_t]("size", required("size", unsafe.Pointer(size)))
	sizeResult, err := api.LinkRead(use[*api.Link](&c, api.Handle(link)), view[byte]("buffer", unsafe.Pointer(buffer), capacity))
	c.err = err
	store(unsafe.Pointer(size), C.size_t(sizeResult))
	return
}

//export tandem_link_send
func tandem_link_send(link C.tandem_link, data C.const_void_p, size C.size_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.LinkSend(use[*api.Link](&c, api.Handle(link)), bytesIn("data", unsafe.Pointer(data), size))
	c.err = err
	return
}

//export tandem_link_send_fresh
func tandem_link_send_fresh(link C.tandem_link, data C.const_void_p, size C.size_t, urgent C.int32_t, receipt C.uint64_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.uint64_t]("receipt", required("receipt", unsafe.Pointer(receipt)))
	receiptResult, err := api.LinkSendFresh(use[*api.Link](&c, api.Handle(link)), bytesIn("data", unsafe.Pointer(data), size), int(urgent))
	c.err = err
	store(unsafe.Pointer(receipt), C.uint64_t(receiptResult))
	return
}

//export tandem_link_next_lost
func tandem_link_next_lost(link C.tandem_link, receipt C.uint64_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.uint64_t]("receipt", required("receipt", unsafe.Pointer(receipt)))
	receiptResult, err := api.LinkNextLost(use[*api.Link](&c, api.Handle(link)))
	c.err = err
	store(unsafe.Pointer(receipt), C.uint64_t(receiptResult))
	return
}

//export tandem_link_receive
func tandem_link_receive(link C.tandem_link, buffer C.void_p, capacity C.size_t, size C.size_t_p, age C.tandem_seconds_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.size_t]("size", required("size", unsafe.Pointer(size)))
	startResult[C.tandem_seconds]("age", unsafe.Pointer(age))
	sizeResult, ageResult, err := api.LinkReceive(use[*api.Link](&c, api.Handle(link)), view[byte]("buffer", unsafe.Pointer(buffer), capacity))
	c.err = err
	store(unsafe.Pointer(size), C.size_t(sizeResult))
	store(unsafe.Pointer(age), C.tandem_seconds(ageResult.Seconds()))
	return
}

//export tandem_link_flush
func tandem_link_flush(link C.tandem_link) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.LinkFlush(use[*api.Link](&c, api.Handle(link)))
	c.err = err
	return
}

//export tandem_link_wait
func tandem_link_wait(link C.tandem_link, timeout C.tandem_seconds) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.LinkWait(use[*api.Link](&c, api.Handle(link)), must(api.Duration("timeout", float64(timeout))))
	c.err = err
	return
}

//export tandem_link_get_stats
func tandem_link_get_stats(link C.tandem_link, stats C.tandem_link_stats_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_link_stats]("stats", required("stats", unsafe.Pointer(stats)))
	statsResult, err := api.LinkGetStats(use[*api.Link](&c, api.Handle(link)))
	c.err = err
	storeSized(unsafe.Pointer(stats), c.outLinkStats(statsResult))
	return
}

//export tandem_link_close
func tandem_link_close(link C.tandem_link, reason C.tandem_status) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.LinkClose(use[*api.Link](&c, api.Handle(link)), api.Status(reason))
	c.err = err
	return
}

func (c *call) outLinkStats(v api.LinkStats) C.tandem_link_stats {
	return C.tandem_link_stats{
		size:             C.sizeof_tandem_link_stats,
		silence:          C.tandem_seconds(v.Silence.Seconds()),
		round_trip:       C.tandem_seconds(v.RoundTrip.Seconds()),
		jitter:           C.tandem_seconds(v.Jitter.Seconds()),
		loss:             C.double(v.Loss),
		bytes_sent:       C.uint64_t(v.BytesSent),
		bytes_received:   C.uint64_t(v.BytesReceived),
		packets_sent:     C.uint64_t(v.PacketsSent),
		packets_received: C.uint64_t(v.PacketsReceived),
		dropped:          C.uint64_t(v.Dropped),
		unsent:           C.uint64_t(v.Unsent),
		unacked:          C.uint64_t(v.Unacked),
	}
}
