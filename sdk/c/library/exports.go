// Code generated from tandem.h by internal/glue. DO NOT EDIT.

package main

/*
#include "tandem.h"
typedef bool *bool_p;
typedef char *char_p;
typedef const char *const_char_p;
typedef const char *const *const_char_p_const_p;
typedef const double *const_double_p;
typedef const tandem_board *const_tandem_board_p;
typedef const tandem_finder_options *const_tandem_finder_options_p;
typedef const tandem_list_options *const_tandem_list_options_p;
typedef const tandem_match_options *const_tandem_match_options_p;
typedef const tandem_options *const_tandem_options_p;
typedef const tandem_pose *const_tandem_pose_p;
typedef const tandem_room_options *const_tandem_room_options_p;
typedef const tandem_rules *const_tandem_rules_p;
typedef const tandem_send_options *const_tandem_send_options_p;
typedef const tandem_server_options *const_tandem_server_options_p;
typedef const tandem_spawn_options *const_tandem_spawn_options_p;
typedef const tandem_track_options *const_tandem_track_options_p;
typedef const void *const_void_p;
typedef size_t *size_t_p;
typedef tandem_client *tandem_client_p;
typedef tandem_connection *tandem_connection_p;
typedef tandem_event *tandem_event_p;
typedef tandem_finder *tandem_finder_p;
typedef tandem_found *tandem_found_p;
typedef tandem_ghost_info *tandem_ghost_info_p;
typedef tandem_ghost *tandem_ghost_p;
typedef tandem_id *tandem_id_p;
typedef tandem_ids *tandem_ids_p;
typedef tandem_inputs *tandem_inputs_p;
typedef tandem_link *tandem_link_p;
typedef tandem_link_stats *tandem_link_stats_p;
typedef tandem_match *tandem_match_p;
typedef tandem_match_state *tandem_match_state_p;
typedef tandem_numbers *tandem_numbers_p;
typedef tandem_object_info *tandem_object_info_p;
typedef tandem_peer_info *tandem_peer_info_p;
typedef tandem_player_info *tandem_player_info_p;
typedef tandem_pose *tandem_pose_p;
typedef tandem_properties *tandem_properties_p;
typedef tandem_request *tandem_request_p;
typedef tandem_room_info *tandem_room_info_p;
typedef tandem_seconds *tandem_seconds_p;
typedef tandem_server *tandem_server_p;
typedef tandem_standings *tandem_standings_p;
typedef tandem_tracker *tandem_tracker_p;
typedef tandem_value *tandem_value_p;
typedef tandem_watch *tandem_watch_p;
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

//export tandem_value_to_json
func tandem_value_to_json(value C.tandem_value, buffer C.char_p, capacity C.size_t, length C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	clearText("buffer", unsafe.Pointer(buffer), capacity)
	text, err := api.ValueToJSON(inValue(value))
	c.err = err
	c.copyText(text, unsafe.Pointer(buffer), capacity, unsafe.Pointer(length))
	return
}

//export tandem_value_to_cbor
func tandem_value_to_cbor(value C.tandem_value, buffer C.void_p, capacity C.size_t, size C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.size_t]("size", required("size", unsafe.Pointer(size)))
	sizeResult, err := api.ValueToCBOR(inValue(value), view[byte]("buffer", unsafe.Pointer(buffer), capacity))
	c.err = err
	store(unsafe.Pointer(size), C.size_t(sizeResult))
	return
}

//export tandem_value_field
func tandem_value_field(client C.tandem_client, _map C.tandem_value, key C.const_char_p, field C.tandem_value_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_value]("field", required("field", unsafe.Pointer(field)))
	fieldResult, err := api.ValueField(use[*api.Client](&c, api.Handle(client)), inValue(_map), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))))
	c.err = err
	store(unsafe.Pointer(field), c.outValue(fieldResult))
	return
}

//export tandem_value_item
func tandem_value_item(client C.tandem_client, list C.tandem_value, index C.size_t, key C.tandem_value_p, item C.tandem_value_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_value]("key", unsafe.Pointer(key))
	startResult[C.tandem_value]("item", required("item", unsafe.Pointer(item)))
	keyResult, itemResult, err := api.ValueItem(use[*api.Client](&c, api.Handle(client)), inValue(list), int(index))
	c.err = err
	store(unsafe.Pointer(key), c.outValue(keyResult))
	store(unsafe.Pointer(item), c.outValue(itemResult))
	return
}

//export tandem_connect
func tandem_connect(address C.const_char_p, options C.const_tandem_options_p, client C.tandem_client_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_client]("client", required("client", unsafe.Pointer(client)))
	clientResult, err := api.Connect(textIn("address", unsafe.Pointer(required("address", unsafe.Pointer(address)))), inOptions(loadSized[C.tandem_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(client), C.tandem_client(clientResult))
	return
}

//export tandem_close
func tandem_close(client C.tandem_client) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.Close(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	return
}

//export tandem_flush
func tandem_flush(client C.tandem_client) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.Flush(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	return
}

//export tandem_wait
func tandem_wait(client C.tandem_client, timeout C.tandem_seconds) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.Wait(use[*api.Client](&c, api.Handle(client)), must(api.Duration("timeout", float64(timeout))))
	c.err = err
	return
}

//export tandem_pause
func tandem_pause(client C.tandem_client) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.Pause(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	return
}

//export tandem_unpause
func tandem_unpause(client C.tandem_client) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.Unpause(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	return
}

//export tandem_reconnect
func tandem_reconnect(client C.tandem_client) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.Reconnect(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	return
}

//export tandem_set_token
func tandem_set_token(client C.tandem_client, token C.const_char_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.SetToken(use[*api.Client](&c, api.Handle(client)), textIn("token", unsafe.Pointer(required("token", unsafe.Pointer(token)))))
	c.err = err
	return
}

//export tandem_simulate_link
func tandem_simulate_link(client C.tandem_client, link C.const_char_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.SimulateLink(use[*api.Client](&c, api.Handle(client)), textIn("link", unsafe.Pointer(required("link", unsafe.Pointer(link)))))
	c.err = err
	return
}

//export tandem_get_connection
func tandem_get_connection(client C.tandem_client, connection C.tandem_connection_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_connection]("connection", required("connection", unsafe.Pointer(connection)))
	connectionResult, err := api.GetConnection(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	storeSized(unsafe.Pointer(connection), c.outConnection(connectionResult))
	return
}

//export tandem_new_identity
func tandem_new_identity(buffer C.char_p, capacity C.size_t, length C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	clearText("buffer", unsafe.Pointer(buffer), capacity)
	text, err := api.NewIdentity()
	c.err = err
	c.copyText(text, unsafe.Pointer(buffer), capacity, unsafe.Pointer(length))
	return
}

//export tandem_load_identity
func tandem_load_identity(path C.const_char_p, buffer C.char_p, capacity C.size_t, length C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	clearText("buffer", unsafe.Pointer(buffer), capacity)
	text, err := api.LoadIdentity(textIn("path", unsafe.Pointer(required("path", unsafe.Pointer(path)))))
	c.err = err
	c.copyText(text, unsafe.Pointer(buffer), capacity, unsafe.Pointer(length))
	return
}

//export tandem_poll
func tandem_poll(client C.tandem_client, event C.tandem_event_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_event]("event", required("event", unsafe.Pointer(event)))
	eventResult, err := api.Poll(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	storeSized(unsafe.Pointer(event), c.outEvent(eventResult))
	return
}

//export tandem_join
func tandem_join(client C.tandem_client, room C.const_char_p, options C.const_tandem_room_options_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Join(use[*api.Client](&c, api.Handle(client)), textIn("room", unsafe.Pointer(required("room", unsafe.Pointer(room)))), inRoomOptions(loadSized[C.tandem_room_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_create
func tandem_create(client C.tandem_client, room C.const_char_p, options C.const_tandem_room_options_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Create(use[*api.Client](&c, api.Handle(client)), textIn("room", unsafe.Pointer(required("room", unsafe.Pointer(room)))), inRoomOptions(loadSized[C.tandem_room_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_join_or_create
func tandem_join_or_create(client C.tandem_client, room C.const_char_p, options C.const_tandem_room_options_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.JoinOrCreate(use[*api.Client](&c, api.Handle(client)), textIn("room", unsafe.Pointer(required("room", unsafe.Pointer(room)))), inRoomOptions(loadSized[C.tandem_room_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_quick_join
func tandem_quick_join(client C.tandem_client, options C.const_tandem_room_options_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.QuickJoin(use[*api.Client](&c, api.Handle(client)), inRoomOptions(loadSized[C.tandem_room_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_leave
func tandem_leave(client C.tandem_client, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Leave(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_list
func tandem_list(client C.tandem_client, options C.const_tandem_list_options_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.List(use[*api.Client](&c, api.Handle(client)), inListOptions(loadSized[C.tandem_list_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_watch_list
func tandem_watch_list(client C.tandem_client, options C.const_tandem_list_options_p, watch C.tandem_watch_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_watch]("watch", required("watch", unsafe.Pointer(watch)))
	watchResult, err := api.WatchList(use[*api.Client](&c, api.Handle(client)), inListOptions(loadSized[C.tandem_list_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(watch), C.tandem_watch(watchResult))
	return
}

//export tandem_watch_close
func tandem_watch_close(watch C.tandem_watch) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.WatchClose(use[*api.Watch](&c, api.Handle(watch)))
	c.err = err
	return
}

//export tandem_regions
func tandem_regions(client C.tandem_client, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Regions(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_get_room
func tandem_get_room(client C.tandem_client, info C.tandem_room_info_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_room_info]("info", required("info", unsafe.Pointer(info)))
	infoResult, err := api.GetRoom(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	storeSized(unsafe.Pointer(info), c.outRoomInfo(infoResult))
	return
}

//export tandem_get_peer
func tandem_get_peer(client C.tandem_client, peer C.tandem_id, info C.tandem_peer_info_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_peer_info]("info", required("info", unsafe.Pointer(info)))
	infoResult, err := api.GetPeer(use[*api.Client](&c, api.Handle(client)), uint64(peer))
	c.err = err
	storeSized(unsafe.Pointer(info), c.outPeerInfo(infoResult))
	return
}

//export tandem_get_player
func tandem_get_player(client C.tandem_client, player C.tandem_id, info C.tandem_player_info_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_player_info]("info", required("info", unsafe.Pointer(info)))
	infoResult, err := api.GetPlayer(use[*api.Client](&c, api.Handle(client)), uint64(player))
	c.err = err
	storeSized(unsafe.Pointer(info), c.outPlayerInfo(infoResult))
	return
}

//export tandem_get_object
func tandem_get_object(client C.tandem_client, object C.tandem_id, info C.tandem_object_info_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_object_info]("info", required("info", unsafe.Pointer(info)))
	infoResult, err := api.GetObject(use[*api.Client](&c, api.Handle(client)), uint64(object))
	c.err = err
	storeSized(unsafe.Pointer(info), c.outObjectInfo(infoResult))
	return
}

//export tandem_get_peers
func tandem_get_peers(client C.tandem_client, peers C.tandem_ids_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_ids]("peers", required("peers", unsafe.Pointer(peers)))
	peersResult, err := api.GetPeers(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(peers), c.outIds(peersResult))
	return
}

//export tandem_get_players
func tandem_get_players(client C.tandem_client, players C.tandem_ids_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_ids]("players", required("players", unsafe.Pointer(players)))
	playersResult, err := api.GetPlayers(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(players), c.outIds(playersResult))
	return
}

//export tandem_get_objects
func tandem_get_objects(client C.tandem_client, objects C.tandem_ids_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_ids]("objects", required("objects", unsafe.Pointer(objects)))
	objectsResult, err := api.GetObjects(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(objects), c.outIds(objectsResult))
	return
}

//export tandem_get_placed
func tandem_get_placed(client C.tandem_client, key C.const_char_p, object C.tandem_id_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_id]("object", required("object", unsafe.Pointer(object)))
	objectResult, err := api.GetPlaced(use[*api.Client](&c, api.Handle(client)), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))))
	c.err = err
	store(unsafe.Pointer(object), C.tandem_id(objectResult))
	return
}

//export tandem_get
func tandem_get(client C.tandem_client, holder C.tandem_id, key C.const_char_p, value C.tandem_value_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_value]("value", required("value", unsafe.Pointer(value)))
	valueResult, err := api.Get(use[*api.Client](&c, api.Handle(client)), uint64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))))
	c.err = err
	store(unsafe.Pointer(value), c.outValue(valueResult))
	return
}

//export tandem_get_properties
func tandem_get_properties(client C.tandem_client, holder C.tandem_id, properties C.tandem_properties_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_properties]("properties", required("properties", unsafe.Pointer(properties)))
	propertiesResult, err := api.GetProperties(use[*api.Client](&c, api.Handle(client)), uint64(holder))
	c.err = err
	store(unsafe.Pointer(properties), c.outProperties(propertiesResult))
	return
}

//export tandem_get_claimant
func tandem_get_claimant(client C.tandem_client, key C.const_char_p, player C.tandem_id_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_id]("player", required("player", unsafe.Pointer(player)))
	playerResult, err := api.GetClaimant(use[*api.Client](&c, api.Handle(client)), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))))
	c.err = err
	store(unsafe.Pointer(player), C.tandem_id(playerResult))
	return
}

//export tandem_get_claims
func tandem_get_claims(client C.tandem_client, claims C.tandem_properties_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_properties]("claims", required("claims", unsafe.Pointer(claims)))
	claimsResult, err := api.GetClaims(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(claims), c.outProperties(claimsResult))
	return
}

//export tandem_get_time
func tandem_get_time(client C.tandem_client, time C.tandem_seconds_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_seconds]("time", required("time", unsafe.Pointer(time)))
	timeResult, err := api.GetTime(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(time), C.tandem_seconds(timeResult.Seconds()))
	return
}

//export tandem_update_begin
func tandem_update_begin(client C.tandem_client) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.UpdateBegin(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	return
}

//export tandem_update_commit
func tandem_update_commit(client C.tandem_client, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.UpdateCommit(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_update_cancel
func tandem_update_cancel(client C.tandem_client) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.UpdateCancel(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	return
}

//export tandem_set
func tandem_set(client C.tandem_client, holder C.tandem_id, key C.const_char_p, value C.tandem_value, flags C.uint32_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Set(use[*api.Client](&c, api.Handle(client)), uint64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))), inValue(value), uint32(flags))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_delete
func tandem_delete(client C.tandem_client, holder C.tandem_id, key C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Delete(use[*api.Client](&c, api.Handle(client)), uint64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_expect
func tandem_expect(client C.tandem_client, holder C.tandem_id, key C.const_char_p, value C.tandem_value, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Expect(use[*api.Client](&c, api.Handle(client)), uint64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))), inValue(value))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_add
func tandem_add(client C.tandem_client, holder C.tandem_id, key C.const_char_p, amount C.int64_t, least C.int64_t, most C.int64_t, flags C.uint32_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Add(use[*api.Client](&c, api.Handle(client)), uint64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))), int64(amount), int64(least), int64(most), uint32(flags))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_claim
func tandem_claim(client C.tandem_client, player C.tandem_id, key C.const_char_p, flags C.uint32_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Claim(use[*api.Client](&c, api.Handle(client)), uint64(player), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))), uint32(flags))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_release
func tandem_release(client C.tandem_client, key C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Release(use[*api.Client](&c, api.Handle(client)), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_add_player
func tandem_add_player(client C.tandem_client, name C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.AddPlayer(use[*api.Client](&c, api.Handle(client)), textIn("name", unsafe.Pointer(required("name", unsafe.Pointer(name)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_remove_player
func tandem_remove_player(client C.tandem_client, player C.tandem_id, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.RemovePlayer(use[*api.Client](&c, api.Handle(client)), uint64(player))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_send
func tandem_send(client C.tandem_client, name C.const_char_p, value C.tandem_value, options C.const_tandem_send_options_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Send(use[*api.Client](&c, api.Handle(client)), textIn("name", unsafe.Pointer(required("name", unsafe.Pointer(name)))), inValue(value), inSendOptions(loadSized[C.tandem_send_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_spawn
func tandem_spawn(client C.tandem_client, kind C.const_char_p, options C.const_tandem_spawn_options_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Spawn(use[*api.Client](&c, api.Handle(client)), textIn("kind", unsafe.Pointer(required("kind", unsafe.Pointer(kind)))), inSpawnOptions(loadSized[C.tandem_spawn_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_despawn
func tandem_despawn(client C.tandem_client, object C.tandem_id, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Despawn(use[*api.Client](&c, api.Handle(client)), uint64(object))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_take
func tandem_take(client C.tandem_client, object C.tandem_id, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Take(use[*api.Client](&c, api.Handle(client)), uint64(object))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_give
func tandem_give(client C.tandem_client, object C.tandem_id, peer C.tandem_id, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Give(use[*api.Client](&c, api.Handle(client)), uint64(object), uint64(peer))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_set_locked
func tandem_set_locked(client C.tandem_client, object C.tandem_id, locked C.bool, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.SetLocked(use[*api.Client](&c, api.Handle(client)), uint64(object), bool(locked))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_set_zone
func tandem_set_zone(client C.tandem_client, object C.tandem_id, zone C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.SetZone(use[*api.Client](&c, api.Handle(client)), uint64(object), textIn("zone", unsafe.Pointer(required("zone", unsafe.Pointer(zone)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_set_stream
func tandem_set_stream(client C.tandem_client, object C.tandem_id, value C.tandem_value) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.SetStream(use[*api.Client](&c, api.Handle(client)), uint64(object), inValue(value))
	c.err = err
	return
}

//export tandem_watch_zones
func tandem_watch_zones(client C.tandem_client, zones C.const_char_p_const_p, zones_count C.size_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.WatchZones(use[*api.Client](&c, api.Handle(client)), sliceIn("zones", unsafe.Pointer(zones), zones_count, func(x *C.char) string { return textIn("zones", unsafe.Pointer(x)) }))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_watch_all_zones
func tandem_watch_all_zones(client C.tandem_client, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.WatchAllZones(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_next_round
func tandem_next_round(client C.tandem_client, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.NextRound(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_kick
func tandem_kick(client C.tandem_client, peer C.tandem_id, reason C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Kick(use[*api.Client](&c, api.Handle(client)), uint64(peer), textIn("reason", unsafe.Pointer(required("reason", unsafe.Pointer(reason)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_hand_over
func tandem_hand_over(client C.tandem_client, peer C.tandem_id, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.HandOver(use[*api.Client](&c, api.Handle(client)), uint64(peer))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_set_max_players
func tandem_set_max_players(client C.tandem_client, players C.int32_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.SetMaxPlayers(use[*api.Client](&c, api.Handle(client)), int(players))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_set_hidden
func tandem_set_hidden(client C.tandem_client, hidden C.bool, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.SetHidden(use[*api.Client](&c, api.Handle(client)), bool(hidden))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_set_closed
func tandem_set_closed(client C.tandem_client, closed C.bool, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.SetClosed(use[*api.Client](&c, api.Handle(client)), bool(closed))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_set_password
func tandem_set_password(client C.tandem_client, password C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.SetPassword(use[*api.Client](&c, api.Handle(client)), textIn("password", unsafe.Pointer(required("password", unsafe.Pointer(password)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_save
func tandem_save(client C.tandem_client, slot C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Save(use[*api.Client](&c, api.Handle(client)), textIn("slot", unsafe.Pointer(required("slot", unsafe.Pointer(slot)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_export
func tandem_export(client C.tandem_client, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Export(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_saves
func tandem_saves(client C.tandem_client, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.Saves(use[*api.Client](&c, api.Handle(client)))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_export_save
func tandem_export_save(client C.tandem_client, slot C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.ExportSave(use[*api.Client](&c, api.Handle(client)), textIn("slot", unsafe.Pointer(required("slot", unsafe.Pointer(slot)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_delete_save
func tandem_delete_save(client C.tandem_client, slot C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.DeleteSave(use[*api.Client](&c, api.Handle(client)), textIn("slot", unsafe.Pointer(required("slot", unsafe.Pointer(slot)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_board_submit
func tandem_board_submit(client C.tandem_client, board C.const_tandem_board_p, value C.double, ghost C.const_void_p, size C.size_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.BoardSubmit(use[*api.Client](&c, api.Handle(client)), inBoard(loadSized[C.tandem_board]("board", unsafe.Pointer(required("board", unsafe.Pointer(board))))), float64(value), bytesIn("ghost", unsafe.Pointer(ghost), size))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_board_top
func tandem_board_top(client C.tandem_client, board C.const_tandem_board_p, offset C.int32_t, count C.int32_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.BoardTop(use[*api.Client](&c, api.Handle(client)), inBoard(loadSized[C.tandem_board]("board", unsafe.Pointer(required("board", unsafe.Pointer(board))))), int(offset), int(count))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_board_around
func tandem_board_around(client C.tandem_client, board C.const_tandem_board_p, count C.int32_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.BoardAround(use[*api.Client](&c, api.Handle(client)), inBoard(loadSized[C.tandem_board]("board", unsafe.Pointer(required("board", unsafe.Pointer(board))))), int(count))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_board_ghost
func tandem_board_ghost(client C.tandem_client, ghost C.uint64_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.BoardGhost(use[*api.Client](&c, api.Handle(client)), uint64(ghost))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_track
func tandem_track(client C.tandem_client, kind C.const_char_p, options C.const_tandem_track_options_p, tracker C.tandem_tracker_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_tracker]("tracker", required("tracker", unsafe.Pointer(tracker)))
	trackerResult, err := api.Track(use[*api.Client](&c, api.Handle(client)), textIn("kind", unsafe.Pointer(required("kind", unsafe.Pointer(kind)))), inTrackOptions(loadSized[C.tandem_track_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(tracker), C.tandem_tracker(trackerResult))
	return
}

//export tandem_tracker_close
func tandem_tracker_close(tracker C.tandem_tracker) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.TrackerClose(use[*api.Tracker](&c, api.Handle(tracker)))
	c.err = err
	return
}

//export tandem_tracker_set
func tandem_tracker_set(tracker C.tandem_tracker, object C.tandem_id, pose C.const_tandem_pose_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.TrackerSet(use[*api.Tracker](&c, api.Handle(tracker)), uint64(object), inPose(loadSized[C.tandem_pose]("pose", unsafe.Pointer(required("pose", unsafe.Pointer(pose))))))
	c.err = err
	return
}

//export tandem_tracker_get
func tandem_tracker_get(tracker C.tandem_tracker, object C.tandem_id, pose C.tandem_pose_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_pose]("pose", required("pose", unsafe.Pointer(pose)))
	poseResult, err := api.TrackerGet(use[*api.Tracker](&c, api.Handle(tracker)), uint64(object))
	c.err = err
	storeSized(unsafe.Pointer(pose), c.outPose(poseResult))
	return
}

//export tandem_tracker_get_objects
func tandem_tracker_get_objects(tracker C.tandem_tracker, objects C.tandem_ids_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_ids]("objects", required("objects", unsafe.Pointer(objects)))
	objectsResult, err := api.TrackerGetObjects(use[*api.Tracker](&c, api.Handle(tracker)))
	c.err = err
	store(unsafe.Pointer(objects), c.outIds(objectsResult))
	return
}

//export tandem_tracker_in_step
func tandem_tracker_in_step(tracker C.tandem_tracker, object C.tandem_id, number C.int64_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.TrackerInStep(use[*api.Tracker](&c, api.Handle(tracker)), uint64(object), int64(number))
	c.err = err
	return
}

//export tandem_sync_inputs
func tandem_sync_inputs(client C.tandem_client, kind C.const_char_p, rules C.const_tandem_rules_p, inputs C.tandem_inputs_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_inputs]("inputs", required("inputs", unsafe.Pointer(inputs)))
	inputsResult, err := api.SyncInputs(use[*api.Client](&c, api.Handle(client)), textIn("kind", unsafe.Pointer(required("kind", unsafe.Pointer(kind)))), inRules(loadSized[C.tandem_rules]("rules", unsafe.Pointer(required("rules", unsafe.Pointer(rules))))))
	c.err = err
	store(unsafe.Pointer(inputs), C.tandem_inputs(inputsResult))
	return
}

//export tandem_inputs_close
func tandem_inputs_close(inputs C.tandem_inputs) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.InputsClose(use[*api.Inputs](&c, api.Handle(inputs)))
	c.err = err
	return
}

//export tandem_inputs_stepped
func tandem_inputs_stepped(inputs C.tandem_inputs, body C.const_double_p, body_count C.size_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.InputsStepped(use[*api.Inputs](&c, api.Handle(inputs)), sliceIn("body", unsafe.Pointer(body), body_count, func(x C.double) float64 { return float64(x) }))
	c.err = err
	return
}

//export tandem_inputs_set
func tandem_inputs_set(inputs C.tandem_inputs, object C.tandem_id, input C.const_double_p, input_count C.size_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.InputsSet(use[*api.Inputs](&c, api.Handle(inputs)), uint64(object), sliceIn("input", unsafe.Pointer(input), input_count, func(x C.double) float64 { return float64(x) }))
	c.err = err
	return
}

//export tandem_inputs_set_body
func tandem_inputs_set_body(inputs C.tandem_inputs, object C.tandem_id, body C.const_double_p, body_count C.size_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.InputsSetBody(use[*api.Inputs](&c, api.Handle(inputs)), uint64(object), sliceIn("body", unsafe.Pointer(body), body_count, func(x C.double) float64 { return float64(x) }))
	c.err = err
	return
}

//export tandem_inputs_teleport
func tandem_inputs_teleport(inputs C.tandem_inputs, object C.tandem_id, body C.const_double_p, body_count C.size_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.InputsTeleport(use[*api.Inputs](&c, api.Handle(inputs)), uint64(object), sliceIn("body", unsafe.Pointer(body), body_count, func(x C.double) float64 { return float64(x) }))
	c.err = err
	return
}

//export tandem_inputs_step
func tandem_inputs_step(inputs C.tandem_inputs, object C.tandem_id, input C.const_double_p, input_count C.size_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.InputsStep(use[*api.Inputs](&c, api.Handle(inputs)), uint64(object), sliceIn("input", unsafe.Pointer(input), input_count, func(x C.double) float64 { return float64(x) }))
	c.err = err
	return
}

//export tandem_inputs_get
func tandem_inputs_get(inputs C.tandem_inputs, object C.tandem_id, pose C.tandem_pose_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_pose]("pose", required("pose", unsafe.Pointer(pose)))
	poseResult, err := api.InputsGet(use[*api.Inputs](&c, api.Handle(inputs)), uint64(object))
	c.err = err
	storeSized(unsafe.Pointer(pose), c.outPose(poseResult))
	return
}

//export tandem_inputs_get_body
func tandem_inputs_get_body(inputs C.tandem_inputs, object C.tandem_id, body C.tandem_numbers_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_numbers]("body", required("body", unsafe.Pointer(body)))
	bodyResult, err := api.InputsGetBody(use[*api.Inputs](&c, api.Handle(inputs)), uint64(object))
	c.err = err
	store(unsafe.Pointer(body), c.outNumbers(bodyResult))
	return
}

//export tandem_inputs_in_step
func tandem_inputs_in_step(inputs C.tandem_inputs, object C.tandem_id, number C.int64_t) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.InputsInStep(use[*api.Inputs](&c, api.Handle(inputs)), uint64(object), int64(number))
	c.err = err
	return
}

//export tandem_ghost_new
func tandem_ghost_new(label C.const_char_p, precision C.double, ghost C.tandem_ghost_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_ghost]("ghost", required("ghost", unsafe.Pointer(ghost)))
	ghostResult, err := api.GhostNew(textIn("label", unsafe.Pointer(required("label", unsafe.Pointer(label)))), float64(precision))
	c.err = err
	store(unsafe.Pointer(ghost), C.tandem_ghost(ghostResult))
	return
}

//export tandem_ghost_parse
func tandem_ghost_parse(data C.const_void_p, size C.size_t, ghost C.tandem_ghost_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_ghost]("ghost", required("ghost", unsafe.Pointer(ghost)))
	ghostResult, err := api.GhostParse(bytesIn("data", unsafe.Pointer(data), size))
	c.err = err
	store(unsafe.Pointer(ghost), C.tandem_ghost(ghostResult))
	return
}

//export tandem_ghost_load
func tandem_ghost_load(path C.const_char_p, ghost C.tandem_ghost_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_ghost]("ghost", required("ghost", unsafe.Pointer(ghost)))
	ghostResult, err := api.GhostLoad(textIn("path", unsafe.Pointer(required("path", unsafe.Pointer(path)))))
	c.err = err
	store(unsafe.Pointer(ghost), C.tandem_ghost(ghostResult))
	return
}

//export tandem_ghost_close
func tandem_ghost_close(ghost C.tandem_ghost) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.GhostClose(use[*api.Ghost](&c, api.Handle(ghost)))
	c.err = err
	return
}

//export tandem_ghost_add
func tandem_ghost_add(ghost C.tandem_ghost, now C.tandem_seconds, pose C.const_tandem_pose_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.GhostAdd(use[*api.Ghost](&c, api.Handle(ghost)), must(api.Duration("now", float64(now))), inPose(loadSized[C.tandem_pose]("pose", unsafe.Pointer(required("pose", unsafe.Pointer(pose))))))
	c.err = err
	return
}

//export tandem_ghost_at
func tandem_ghost_at(ghost C.tandem_ghost, time C.tandem_seconds, pose C.tandem_pose_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_pose]("pose", required("pose", unsafe.Pointer(pose)))
	poseResult, err := api.GhostAt(use[*api.Ghost](&c, api.Handle(ghost)), must(api.Duration("time", float64(time))))
	c.err = err
	storeSized(unsafe.Pointer(pose), c.outPose(poseResult))
	return
}

//export tandem_ghost_teleported
func tandem_ghost_teleported(ghost C.tandem_ghost, from C.tandem_seconds, to C.tandem_seconds, teleported C.bool_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.bool]("teleported", required("teleported", unsafe.Pointer(teleported)))
	teleportedResult, err := api.GhostTeleported(use[*api.Ghost](&c, api.Handle(ghost)), must(api.Duration("from", float64(from))), must(api.Duration("to", float64(to))))
	c.err = err
	store(unsafe.Pointer(teleported), C.bool(teleportedResult))
	return
}

//export tandem_ghost_get_info
func tandem_ghost_get_info(ghost C.tandem_ghost, info C.tandem_ghost_info_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_ghost_info]("info", required("info", unsafe.Pointer(info)))
	infoResult, err := api.GhostGetInfo(use[*api.Ghost](&c, api.Handle(ghost)))
	c.err = err
	storeSized(unsafe.Pointer(info), c.outGhostInfo(infoResult))
	return
}

//export tandem_ghost_get_bytes
func tandem_ghost_get_bytes(ghost C.tandem_ghost, bytes C.tandem_value_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_value]("bytes", required("bytes", unsafe.Pointer(bytes)))
	bytesResult, err := api.GhostGetBytes(use[*api.Ghost](&c, api.Handle(ghost)))
	c.err = err
	store(unsafe.Pointer(bytes), c.outValue(bytesResult))
	return
}

//export tandem_ghost_save
func tandem_ghost_save(ghost C.tandem_ghost, path C.const_char_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.GhostSave(use[*api.Ghost](&c, api.Handle(ghost)), textIn("path", unsafe.Pointer(required("path", unsafe.Pointer(path)))))
	c.err = err
	return
}

//export tandem_match_new
func tandem_match_new(client C.tandem_client, options C.const_tandem_match_options_p, match C.tandem_match_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_match]("match", required("match", unsafe.Pointer(match)))
	matchResult, err := api.MatchNew(use[*api.Client](&c, api.Handle(client)), inMatchOptions(loadSized[C.tandem_match_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(match), C.tandem_match(matchResult))
	return
}

//export tandem_match_get_state
func tandem_match_get_state(match C.tandem_match, state C.tandem_match_state_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_match_state]("state", required("state", unsafe.Pointer(state)))
	stateResult, err := api.MatchGetState(use[*api.Match](&c, api.Handle(match)))
	c.err = err
	storeSized(unsafe.Pointer(state), c.outMatchState(stateResult))
	return
}

//export tandem_match_get_standings
func tandem_match_get_standings(match C.tandem_match, of_teams C.bool, standings C.tandem_standings_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_standings]("standings", required("standings", unsafe.Pointer(standings)))
	standingsResult, err := api.MatchGetStandings(use[*api.Match](&c, api.Handle(match)), bool(of_teams))
	c.err = err
	store(unsafe.Pointer(standings), c.outStandings(standingsResult))
	return
}

//export tandem_match_set_ready
func tandem_match_set_ready(match C.tandem_match, player C.tandem_id, ready C.bool, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.MatchSetReady(use[*api.Match](&c, api.Handle(match)), uint64(player), bool(ready))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_match_report
func tandem_match_report(match C.tandem_match, player C.tandem_id, score C.double, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.MatchReport(use[*api.Match](&c, api.Handle(match)), uint64(player), float64(score))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_match_set_team
func tandem_match_set_team(match C.tandem_match, player C.tandem_id, team C.int32_t, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.MatchSetTeam(use[*api.Match](&c, api.Handle(match)), uint64(player), int(team))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_match_next
func tandem_match_next(match C.tandem_match, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.MatchNext(use[*api.Match](&c, api.Handle(match)))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_match_jump
func tandem_match_jump(match C.tandem_match, phase C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.MatchJump(use[*api.Match](&c, api.Handle(match)), textIn("phase", unsafe.Pointer(required("phase", unsafe.Pointer(phase)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_match_start_round
func tandem_match_start_round(match C.tandem_match, level C.const_char_p, request C.tandem_request_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_request]("request", unsafe.Pointer(request))
	requestResult, err := api.MatchStartRound(use[*api.Match](&c, api.Handle(match)), textIn("level", unsafe.Pointer(required("level", unsafe.Pointer(level)))))
	c.err = err
	store(unsafe.Pointer(request), C.tandem_request(requestResult))
	return
}

//export tandem_server_start
func tandem_server_start(options C.const_tandem_server_options_p, server C.tandem_server_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_server]("server", required("server", unsafe.Pointer(server)))
	serverResult, err := api.ServerStart(inServerOptions(loadSized[C.tandem_server_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(server), C.tandem_server(serverResult))
	return
}

//export tandem_server_address
func tandem_server_address(server C.tandem_server, buffer C.char_p, capacity C.size_t, length C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	clearText("buffer", unsafe.Pointer(buffer), capacity)
	text, err := api.ServerAddress(use[*api.Server](&c, api.Handle(server)))
	c.err = err
	c.copyText(text, unsafe.Pointer(buffer), capacity, unsafe.Pointer(length))
	return
}

//export tandem_server_connect
func tandem_server_connect(server C.tandem_server, options C.const_tandem_options_p, client C.tandem_client_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_client]("client", required("client", unsafe.Pointer(client)))
	clientResult, err := api.ServerConnect(use[*api.Server](&c, api.Handle(server)), inOptions(loadSized[C.tandem_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(client), C.tandem_client(clientResult))
	return
}

//export tandem_server_close
func tandem_server_close(server C.tandem_server) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.ServerClose(use[*api.Server](&c, api.Handle(server)))
	c.err = err
	return
}

//export tandem_finder_start
func tandem_finder_start(options C.const_tandem_finder_options_p, finder C.tandem_finder_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.tandem_finder]("finder", required("finder", unsafe.Pointer(finder)))
	finderResult, err := api.FinderStart(inFinderOptions(loadSized[C.tandem_finder_options]("options", unsafe.Pointer(options))))
	c.err = err
	store(unsafe.Pointer(finder), C.tandem_finder(finderResult))
	return
}

//export tandem_finder_poll
func tandem_finder_poll(finder C.tandem_finder, count C.size_t_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startResult[C.size_t]("count", required("count", unsafe.Pointer(count)))
	countResult, err := api.FinderPoll(use[*api.Finder](&c, api.Handle(finder)))
	c.err = err
	store(unsafe.Pointer(count), C.size_t(countResult))
	return
}

//export tandem_finder_get
func tandem_finder_get(finder C.tandem_finder, index C.size_t, found C.tandem_found_p) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	startSized[C.tandem_found]("found", required("found", unsafe.Pointer(found)))
	foundResult, err := api.FinderGet(use[*api.Finder](&c, api.Handle(finder)), int(index))
	c.err = err
	storeSized(unsafe.Pointer(found), c.outFound(foundResult))
	return
}

//export tandem_finder_state
func tandem_finder_state(finder C.tandem_finder) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.FinderState(use[*api.Finder](&c, api.Handle(finder)))
	c.err = err
	return
}

//export tandem_finder_close
func tandem_finder_close(finder C.tandem_finder) (result C.tandem_status) {
	var c call
	defer c.end((*C.tandem_status)(unsafe.Pointer(&result)))
	err := api.FinderClose(use[*api.Finder](&c, api.Handle(finder)))
	c.err = err
	return
}

//export tandem_flat_call
func tandem_flat_call(function C.const_char_p, arguments C.const_char_p) (result C.const_char_p) {
	var c call
	defer c.endText((**C.char)(unsafe.Pointer(&result)))
	flat, err := api.FlatCall(textIn("function", unsafe.Pointer(required("function", unsafe.Pointer(function)))), textIn("arguments", unsafe.Pointer(required("arguments", unsafe.Pointer(arguments)))))
	c.err = err
	result = C.const_char_p(flatText(flat))
	return
}

//export tandem_flat_connect
func tandem_flat_connect(address C.const_char_p, app C.const_char_p, name C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatConnect(textIn("address", unsafe.Pointer(required("address", unsafe.Pointer(address)))), textIn("app", unsafe.Pointer(required("app", unsafe.Pointer(app)))), textIn("name", unsafe.Pointer(required("name", unsafe.Pointer(name)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_close
func tandem_flat_close(client C.double) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatClose(float64(client))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_join_or_create
func tandem_flat_join_or_create(client C.double, room C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatJoinOrCreate(float64(client), textIn("room", unsafe.Pointer(required("room", unsafe.Pointer(room)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_poll
func tandem_flat_poll(client C.double) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatPoll(float64(client))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_event_number
func tandem_flat_event_number(client C.double, field C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatEventNumber(float64(client), textIn("field", unsafe.Pointer(required("field", unsafe.Pointer(field)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_event_text
func tandem_flat_event_text(client C.double, field C.const_char_p) (result C.const_char_p) {
	var c call
	defer c.endText((**C.char)(unsafe.Pointer(&result)))
	flat, err := api.FlatEventText(float64(client), textIn("field", unsafe.Pointer(required("field", unsafe.Pointer(field)))))
	c.err = err
	result = C.const_char_p(flatText(flat))
	return
}

//export tandem_flat_set_number
func tandem_flat_set_number(client C.double, holder C.double, key C.const_char_p, number C.double) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatSetNumber(float64(client), float64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))), float64(number))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_set_text
func tandem_flat_set_text(client C.double, holder C.double, key C.const_char_p, text C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatSetText(float64(client), float64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))), textIn("text", unsafe.Pointer(required("text", unsafe.Pointer(text)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_get_number
func tandem_flat_get_number(client C.double, holder C.double, key C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatGetNumber(float64(client), float64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_get_text
func tandem_flat_get_text(client C.double, holder C.double, key C.const_char_p) (result C.const_char_p) {
	var c call
	defer c.endText((**C.char)(unsafe.Pointer(&result)))
	flat, err := api.FlatGetText(float64(client), float64(holder), textIn("key", unsafe.Pointer(required("key", unsafe.Pointer(key)))))
	c.err = err
	result = C.const_char_p(flatText(flat))
	return
}

//export tandem_flat_send_text
func tandem_flat_send_text(client C.double, to C.double, name C.const_char_p, text C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatSendText(float64(client), float64(to), textIn("name", unsafe.Pointer(required("name", unsafe.Pointer(name)))), textIn("text", unsafe.Pointer(required("text", unsafe.Pointer(text)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_spawn
func tandem_flat_spawn(client C.double, kind C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatSpawn(float64(client), textIn("kind", unsafe.Pointer(required("kind", unsafe.Pointer(kind)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_track
func tandem_flat_track(client C.double, kind C.const_char_p, predict C.double) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatTrack(float64(client), textIn("kind", unsafe.Pointer(required("kind", unsafe.Pointer(kind)))), float64(predict))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_set_pose
func tandem_flat_set_pose(tracker C.double, object C.double, x C.double, y C.double, angle C.double) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatSetPose(float64(tracker), float64(object), float64(x), float64(y), float64(angle))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_get_pose
func tandem_flat_get_pose(tracker C.double, object C.double, part C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatGetPose(float64(tracker), float64(object), textIn("part", unsafe.Pointer(required("part", unsafe.Pointer(part)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_is_direct
func tandem_flat_is_direct(client C.double, peer C.double) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatIsDirect(float64(client), float64(peer))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_host_lan
func tandem_flat_host_lan(app C.const_char_p, name C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatHostLAN(textIn("app", unsafe.Pointer(required("app", unsafe.Pointer(app)))), textIn("name", unsafe.Pointer(required("name", unsafe.Pointer(name)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_finder_start
func tandem_flat_finder_start(app C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatFinderStart(textIn("app", unsafe.Pointer(required("app", unsafe.Pointer(app)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_finder_poll
func tandem_flat_finder_poll(finder C.double) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatFinderPoll(float64(finder))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_found_number
func tandem_flat_found_number(finder C.double, index C.double, field C.const_char_p) (result C.double) {
	var c call
	defer c.endNumber((*C.double)(unsafe.Pointer(&result)))
	flat, err := api.FlatFoundNumber(float64(finder), float64(index), textIn("field", unsafe.Pointer(required("field", unsafe.Pointer(field)))))
	c.err = err
	result = C.double(flat)
	return
}

//export tandem_flat_found_text
func tandem_flat_found_text(finder C.double, index C.double, field C.const_char_p) (result C.const_char_p) {
	var c call
	defer c.endText((**C.char)(unsafe.Pointer(&result)))
	flat, err := api.FlatFoundText(float64(finder), float64(index), textIn("field", unsafe.Pointer(required("field", unsafe.Pointer(field)))))
	c.err = err
	result = C.const_char_p(flatText(flat))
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

func inBoard(v C.tandem_board) api.Board {
	return api.Board{
		Name:      textIn("name", unsafe.Pointer(v.name)),
		LowerWins: bool(v.lower_wins),
		Player:    uint64(v.player),
	}
}

func inCondition(v C.tandem_condition) api.Condition {
	return api.Condition{
		Key:   textIn("key", unsafe.Pointer(v.key)),
		Equal: inValue(v.equal),
		Least: float64(v.least),
		Most:  float64(v.most),
	}
}

func inField(v C.tandem_field) api.Field {
	return api.Field{
		Type:  int(v._type),
		Role:  int(v.role),
		Step:  float64(v.step),
		Least: float64(v.least),
		Most:  float64(v.most),
	}
}

func inFinderOptions(v C.tandem_finder_options) api.FinderOptions {
	return api.FinderOptions{
		App:     textIn("app", unsafe.Pointer(v.app)),
		Version: textIn("version", unsafe.Pointer(v.version)),
		Port:    int(v.port),
		Hosts:   sliceIn("hosts", unsafe.Pointer(v.hosts), v.hosts_count, func(x *C.char) string { return textIn("hosts", unsafe.Pointer(x)) }),
	}
}

func inListOptions(v C.tandem_list_options) api.ListOptions {
	return api.ListOptions{
		Filter:   sliceIn("filter", unsafe.Pointer(v.filter), v.filter_count, func(x C.tandem_condition) api.Condition { return inCondition(x) }),
		Joinable: bool(v.joinable),
		PageSize: int(v.page_size),
		After:    uint64(v.after),
	}
}

func inMatchOptions(v C.tandem_match_options) api.MatchOptions {
	return api.MatchOptions{
		Round:      sliceIn("round", unsafe.Pointer(v.round), v.round_count, func(x *C.tandem_step) api.Step { return inStep(loadSized[C.tandem_step]("round", unsafe.Pointer(x))) }),
		Rounds:     int(v.rounds),
		Levels:     sliceIn("levels", unsafe.Pointer(v.levels), v.levels_count, func(x *C.char) string { return textIn("levels", unsafe.Pointer(x)) }),
		MinPlayers: int(v.min_players),
		LobbyLimit: must(api.Duration("lobby_limit", float64(v.lobby_limit))),
		Teams:      int(v.teams),
		LowerWins:  bool(v.lower_wins),
		KeepLast:   bool(v.keep_last),
		Points:     sliceIn("points", unsafe.Pointer(v.points), v.points_count, func(x C.int32_t) int { return int(x) }),
	}
}

func inOptions(v C.tandem_options) api.Options {
	return api.Options{
		App:          textIn("app", unsafe.Pointer(v.app)),
		Version:      textIn("version", unsafe.Pointer(v.version)),
		Name:         textIn("name", unsafe.Pointer(v.name)),
		Identity:     textIn("identity", unsafe.Pointer(v.identity)),
		Token:        textIn("token", unsafe.Pointer(v.token)),
		HostKey:      textIn("host_key", unsafe.Pointer(v.host_key)),
		Transport:    int(v.transport),
		StreamEvents: bool(v.stream_events),
		DirectPaths:  bool(v.direct_paths),
	}
}

func inPose(v C.tandem_pose) api.Pose {
	return api.Pose{
		Position:       inVec3(v.position),
		Rotation:       inQuat(v.rotation),
		Velocity:       inVec3(v.velocity),
		Animation:      int(v.animation),
		AnimationTime:  must(api.Duration("animation_time", float64(v.animation_time))),
		AnimationSpeed: float64(v.animation_speed),
		Teleport:       bool(v.teleport),
		Carrier:        uint64(v.carrier),
		Numbers:        sliceIn("numbers", unsafe.Pointer(v.numbers), v.numbers_count, func(x C.double) float64 { return float64(x) }),
		Data:           bytesIn("data", unsafe.Pointer(v.data), v.data_count),
		Time:           must(api.Duration("time", float64(v.time))),
	}
}

func inProperty(v C.tandem_property) api.Property {
	return api.Property{
		Key:   textIn("key", unsafe.Pointer(v.key)),
		Value: inValue(v.value),
		Flags: uint32(v.flags),
	}
}

func inQuat(v C.tandem_quat) api.Quat {
	return api.Quat{
		X: float64(v.x),
		Y: float64(v.y),
		Z: float64(v.z),
		W: float64(v.w),
	}
}

func inRoomOptions(v C.tandem_room_options) api.RoomOptions {
	return api.RoomOptions{
		Players:      sliceIn("players", unsafe.Pointer(v.players), v.players_count, func(x *C.char) string { return textIn("players", unsafe.Pointer(x)) }),
		Spectator:    bool(v.spectator),
		Headless:     bool(v.headless),
		Password:     textIn("password", unsafe.Pointer(v.password)),
		Filter:       sliceIn("filter", unsafe.Pointer(v.filter), v.filter_count, func(x C.tandem_condition) api.Condition { return inCondition(x) }),
		Load:         textIn("load", unsafe.Pointer(v.load)),
		Saved:        inValue(v.saved),
		MaxPlayers:   int(v.max_players),
		Hidden:       bool(v.hidden),
		AnyoneWrites: bool(v.anyone_writes),
		With:         sliceIn("with", unsafe.Pointer(v.with), v.with_count, func(x C.tandem_property) api.Property { return inProperty(x) }),
		SendRate:     int(v.send_rate),
		NoBeat:       bool(v.no_beat),
		Grace:        must(api.Duration("grace", float64(v.grace))),
		Linger:       must(api.Duration("linger", float64(v.linger))),
		HostLoss:     int(v.host_loss),
		Record:       bool(v.record),
		DirectPaths:  bool(v.direct_paths),
	}
}

func inRules(v C.tandem_rules) api.Rules {
	return api.Rules{
		Body:      sliceIn("body", unsafe.Pointer(v.body), v.body_count, func(x C.tandem_field) api.Field { return inField(x) }),
		Input:     sliceIn("input", unsafe.Pointer(v.input), v.input_count, func(x C.tandem_field) api.Field { return inField(x) }),
		Tick:      must(api.Duration("tick", float64(v.tick))),
		Heartbeat: must(api.Duration("heartbeat", float64(v.heartbeat))),
		Delay:     must(api.Duration("delay", float64(v.delay))),
		Fade:      must(api.Duration("fade", float64(v.fade))),
	}
}

func inSendOptions(v C.tandem_send_options) api.SendOptions {
	return api.SendOptions{
		To:     int(v.to),
		Peers:  sliceIn("peers", unsafe.Pointer(v.peers), v.peers_count, func(x C.tandem_id) uint64 { return uint64(x) }),
		Zone:   textIn("zone", unsafe.Pointer(v.zone)),
		Object: uint64(v.object),
		Flags:  uint32(v.flags),
	}
}

func inServerOptions(v C.tandem_server_options) api.ServerOptions {
	return api.ServerOptions{
		Listen:        textIn("listen", unsafe.Pointer(v.listen)),
		Data:          textIn("data", unsafe.Pointer(v.data)),
		PublicAddress: textIn("public_address", unsafe.Pointer(v.public_address)),
		Loops:         int(v.loops),
		LANName:       textIn("lan_name", unsafe.Pointer(v.lan_name)),
		LANApp:        textIn("lan_app", unsafe.Pointer(v.lan_app)),
		LANVersion:    textIn("lan_version", unsafe.Pointer(v.lan_version)),
		LANPort:       int(v.lan_port),
	}
}

func inSpawnOptions(v C.tandem_spawn_options) api.SpawnOptions {
	return api.SpawnOptions{
		With:     sliceIn("with", unsafe.Pointer(v.with), v.with_count, func(x C.tandem_property) api.Property { return inProperty(x) }),
		Stream:   inValue(v.stream),
		Key:      textIn("key", unsafe.Pointer(v.key)),
		Zone:     textIn("zone", unsafe.Pointer(v.zone)),
		ForHost:  bool(v.for_host),
		Keep:     bool(v.keep),
		Locked:   bool(v.locked),
		PerRound: bool(v.per_round),
	}
}

func inStep(v C.tandem_step) api.Step {
	return api.Step{
		Phase:            textIn("phase", unsafe.Pointer(v.phase)),
		Limit:            must(api.Duration("limit", float64(v.limit))),
		UntilReady:       bool(v.until_ready),
		Scored:           bool(v.scored),
		UntilReported:    bool(v.until_reported),
		LateJoinersWatch: bool(v.late_joiners_watch),
	}
}

func inTrackOptions(v C.tandem_track_options) api.TrackOptions {
	return api.TrackOptions{
		Predict:   bool(v.predict),
		Delay:     must(api.Duration("delay", float64(v.delay))),
		Precision: float64(v.precision),
		TopSpeed:  float64(v.top_speed),
		Limit:     must(api.Duration("limit", float64(v.limit))),
		Fade:      must(api.Duration("fade", float64(v.fade))),
		Tolerance: float64(v.tolerance),
		Tick:      must(api.Duration("tick", float64(v.tick))),
	}
}

func inValue(v C.tandem_value) api.Value {
	return api.Value{
		Type:    int(v._type),
		Integer: int64(v.integer),
		Number:  float64(v.number),
		Data:    bytesIn("data", unsafe.Pointer(v.data), v.size),
	}
}

func inVec3(v C.tandem_vec3) api.Vec3 {
	return api.Vec3{
		X: float64(v.x),
		Y: float64(v.y),
		Z: float64(v.z),
	}
}

func (c *call) outConnection(v api.Connection) C.tandem_connection {
	return C.tandem_connection{
		size:                  C.sizeof_tandem_connection,
		connected:             C.bool(v.Connected),
		reconnecting:          C.bool(v.Reconnecting),
		account:               c.lendText(v.Account),
		region:                c.lendText(v.Region),
		transport:             c.lendText(v.Transport),
		round_trip:            C.tandem_seconds(v.RoundTrip.Seconds()),
		jitter:                C.tandem_seconds(v.Jitter.Seconds()),
		loss:                  C.double(v.Loss),
		bytes_sent:            C.uint64_t(v.BytesSent),
		bytes_received:        C.uint64_t(v.BytesReceived),
		packets_sent:          C.uint64_t(v.PacketsSent),
		packets_received:      C.uint64_t(v.PacketsReceived),
		dropped:               C.uint64_t(v.Dropped),
		direct_peers:          C.int32_t(v.DirectPeers),
		direct_bytes_sent:     C.uint64_t(v.DirectBytesSent),
		direct_bytes_received: C.uint64_t(v.DirectBytesReceived),
	}
}

func (c *call) outEvent(v api.Event) C.tandem_event {
	return C.tandem_event{
		size:          C.sizeof_tandem_event,
		_type:         C.int32_t(v.Type),
		status:        C.tandem_status(v.Status),
		detail:        c.lendText(v.Detail),
		limit:         c.lendText(v.Limit),
		request:       C.tandem_request(v.Request),
		handle:        C.tandem_handle(v.Handle),
		peer:          C.tandem_id(v.Peer),
		player:        C.tandem_id(v.Player),
		object:        C.tandem_id(v.Object),
		name:          c.lendText(v.Name),
		value:         c.outValue(v.Value),
		number:        C.int64_t(v.Number),
		time:          C.tandem_seconds(v.Time.Seconds()),
		catching_up:   C.bool(v.CatchingUp),
		to_host:       C.bool(v.ToHost),
		kicked:        C.bool(v.Kicked),
		crashed:       C.bool(v.Crashed),
		improved:      C.bool(v.Improved),
		rank:          C.int32_t(v.Rank),
		total:         C.int32_t(v.Total),
		next:          C.uint64_t(v.Next),
		rooms:         lendSlice(c, v.Rooms, func(x api.Listing) *C.tandem_listing { return lendOne(c, c.outListing(x)) }),
		rooms_count:   C.size_t(len(v.Rooms)),
		saves:         lendSlice(c, v.Saves, func(x api.SaveInfo) *C.tandem_save_info { return lendOne(c, c.outSaveInfo(x)) }),
		saves_count:   C.size_t(len(v.Saves)),
		scores:        lendSlice(c, v.Scores, func(x api.Score) *C.tandem_score { return lendOne(c, c.outScore(x)) }),
		scores_count:  C.size_t(len(v.Scores)),
		regions:       lendSlice(c, v.Regions, func(x api.Region) *C.tandem_region { return lendOne(c, c.outRegion(x)) }),
		regions_count: C.size_t(len(v.Regions)),
		body:          lendSlice(c, v.Body, func(x float64) C.double { return C.double(x) }),
		body_count:    C.size_t(len(v.Body)),
		input:         lendSlice(c, v.Input, func(x float64) C.double { return C.double(x) }),
		input_count:   C.size_t(len(v.Input)),
	}
}

func (c *call) outFound(v api.Found) C.tandem_found {
	return C.tandem_found{
		size:          C.sizeof_tandem_found,
		name:          c.lendText(v.Name),
		address:       c.lendText(v.Address),
		app:           c.lendText(v.App),
		version:       c.lendText(v.Version),
		other_version: C.bool(v.OtherVersion),
		rooms:         C.int32_t(v.Rooms),
		players:       C.int32_t(v.Players),
		ping:          C.tandem_seconds(v.Ping.Seconds()),
	}
}

func (c *call) outGhostInfo(v api.GhostInfo) C.tandem_ghost_info {
	return C.tandem_ghost_info{
		size:     C.sizeof_tandem_ghost_info,
		label:    c.lendText(v.Label),
		duration: C.tandem_seconds(v.Duration.Seconds()),
	}
}

func (c *call) outIds(v api.Ids) C.tandem_ids {
	return C.tandem_ids{
		items:       lendSlice(c, v.Items, func(x uint64) C.tandem_id { return C.tandem_id(x) }),
		items_count: C.size_t(len(v.Items)),
	}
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

func (c *call) outListing(v api.Listing) C.tandem_listing {
	return C.tandem_listing{
		size:             C.sizeof_tandem_listing,
		name:             c.lendText(v.Name),
		code:             c.lendText(v.Code),
		players:          C.int32_t(v.Players),
		max_players:      C.int32_t(v.MaxPlayers),
		closed:           C.bool(v.Closed),
		has_password:     C.bool(v.HasPassword),
		properties:       lendSlice(c, v.Properties, func(x api.Property) C.tandem_property { return c.outProperty(x) }),
		properties_count: C.size_t(len(v.Properties)),
	}
}

func (c *call) outMatchState(v api.MatchState) C.tandem_match_state {
	return C.tandem_match_state{
		size:      C.sizeof_tandem_match_state,
		phase:     c.lendText(v.Phase),
		level:     c.lendText(v.Level),
		round:     C.int32_t(v.Round),
		started:   C.tandem_seconds(v.Started.Seconds()),
		deadline:  C.tandem_seconds(v.Deadline.Seconds()),
		remaining: C.tandem_seconds(v.Remaining.Seconds()),
	}
}

func (c *call) outNumbers(v api.Numbers) C.tandem_numbers {
	return C.tandem_numbers{
		items:       lendSlice(c, v.Items, func(x float64) C.double { return C.double(x) }),
		items_count: C.size_t(len(v.Items)),
	}
}

func (c *call) outObjectInfo(v api.ObjectInfo) C.tandem_object_info {
	return C.tandem_object_info{
		size:        C.sizeof_tandem_object_info,
		kind:        c.lendText(v.Kind),
		key:         c.lendText(v.Key),
		zone:        c.lendText(v.Zone),
		owner:       C.tandem_id(v.Owner),
		mine:        C.bool(v.Mine),
		for_host:    C.bool(v.ForHost),
		locked:      C.bool(v.Locked),
		in_sight:    C.bool(v.InSight),
		stream:      c.outValue(v.Stream),
		stream_time: C.tandem_seconds(v.StreamTime.Seconds()),
	}
}

func (c *call) outPeerInfo(v api.PeerInfo) C.tandem_peer_info {
	return C.tandem_peer_info{
		size:              C.sizeof_tandem_peer_info,
		name:              c.lendText(v.Name),
		account:           c.lendText(v.Account),
		away:              C.bool(v.Away),
		headless:          C.bool(v.Headless),
		players:           lendSlice(c, v.Players, func(x uint64) C.tandem_id { return C.tandem_id(x) }),
		players_count:     C.size_t(len(v.Players)),
		direct:            C.bool(v.Direct),
		direct_round_trip: C.tandem_seconds(v.DirectRoundTrip.Seconds()),
	}
}

func (c *call) outPlayerInfo(v api.PlayerInfo) C.tandem_player_info {
	return C.tandem_player_info{
		size: C.sizeof_tandem_player_info,
		name: c.lendText(v.Name),
		peer: C.tandem_id(v.Peer),
		mine: C.bool(v.Mine),
	}
}

func (c *call) outPose(v api.Pose) C.tandem_pose {
	return C.tandem_pose{
		size:            C.sizeof_tandem_pose,
		position:        c.outVec3(v.Position),
		rotation:        c.outQuat(v.Rotation),
		velocity:        c.outVec3(v.Velocity),
		animation:       C.int32_t(v.Animation),
		animation_time:  C.tandem_seconds(v.AnimationTime.Seconds()),
		animation_speed: C.double(v.AnimationSpeed),
		teleport:        C.bool(v.Teleport),
		carrier:         C.tandem_id(v.Carrier),
		numbers:         lendSlice(c, v.Numbers, func(x float64) C.double { return C.double(x) }),
		numbers_count:   C.size_t(len(v.Numbers)),
		data:            c.lendBytes(v.Data),
		data_count:      C.size_t(len(v.Data)),
		time:            C.tandem_seconds(v.Time.Seconds()),
	}
}

func (c *call) outProperties(v api.Properties) C.tandem_properties {
	return C.tandem_properties{
		items:       lendSlice(c, v.Items, func(x api.Property) C.tandem_property { return c.outProperty(x) }),
		items_count: C.size_t(len(v.Items)),
	}
}

func (c *call) outProperty(v api.Property) C.tandem_property {
	return C.tandem_property{
		key:   c.lendText(v.Key),
		value: c.outValue(v.Value),
		flags: C.uint32_t(v.Flags),
	}
}

func (c *call) outQuat(v api.Quat) C.tandem_quat {
	return C.tandem_quat{
		x: C.double(v.X),
		y: C.double(v.Y),
		z: C.double(v.Z),
		w: C.double(v.W),
	}
}

func (c *call) outRegion(v api.Region) C.tandem_region {
	return C.tandem_region{
		size:    C.sizeof_tandem_region,
		name:    c.lendText(v.Name),
		address: c.lendText(v.Address),
		ping:    C.tandem_seconds(v.Ping.Seconds()),
		status:  C.tandem_status(v.Status),
	}
}

func (c *call) outRoomInfo(v api.RoomInfo) C.tandem_room_info {
	return C.tandem_room_info{
		size:         C.sizeof_tandem_room_info,
		name:         c.lendText(v.Name),
		code:         c.lendText(v.Code),
		created:      C.bool(v.Created),
		self:         C.tandem_id(v.Self),
		me:           C.tandem_id(v.Me),
		host:         C.tandem_id(v.Host),
		is_host:      C.bool(v.IsHost),
		round:        C.int32_t(v.Round),
		max_players:  C.int32_t(v.MaxPlayers),
		hidden:       C.bool(v.Hidden),
		closed:       C.bool(v.Closed),
		has_password: C.bool(v.HasPassword),
	}
}

func (c *call) outSaveInfo(v api.SaveInfo) C.tandem_save_info {
	return C.tandem_save_info{
		size:    C.sizeof_tandem_save_info,
		slot:    c.lendText(v.Slot),
		version: c.lendText(v.Version),
		when:    C.double(v.When),
		bytes:   C.int32_t(v.Bytes),
	}
}

func (c *call) outScore(v api.Score) C.tandem_score {
	return C.tandem_score{
		size:    C.sizeof_tandem_score,
		rank:    C.int32_t(v.Rank),
		name:    c.lendText(v.Name),
		account: c.lendText(v.Account),
		value:   C.double(v.Value),
		mine:    C.bool(v.Mine),
		ghost:   C.uint64_t(v.Ghost),
	}
}

func (c *call) outStanding(v api.Standing) C.tandem_standing {
	return C.tandem_standing{
		size:       C.sizeof_tandem_standing,
		player:     C.tandem_id(v.Player),
		team:       C.int32_t(v.Team),
		rank:       C.int32_t(v.Rank),
		result:     C.double(v.Result),
		gained:     C.int32_t(v.Gained),
		overall:    C.int32_t(v.Overall),
		points:     C.int32_t(v.Points),
		ready:      C.bool(v.Ready),
		takes_part: C.bool(v.TakesPart),
		can_report: C.bool(v.CanReport),
	}
}

func (c *call) outStandings(v api.Standings) C.tandem_standings {
	return C.tandem_standings{
		items:       lendSlice(c, v.Items, func(x api.Standing) *C.tandem_standing { return lendOne(c, c.outStanding(x)) }),
		items_count: C.size_t(len(v.Items)),
	}
}

func (c *call) outValue(v api.Value) C.tandem_value {
	return C.tandem_value{
		_type:   C.int32_t(v.Type),
		integer: C.int64_t(v.Integer),
		number:  C.double(v.Number),
		data:    c.lendBytes(v.Data),
		size:    C.size_t(len(v.Data)),
	}
}

func (c *call) outVec3(v api.Vec3) C.tandem_vec3 {
	return C.tandem_vec3{
		x: C.double(v.X),
		y: C.double(v.Y),
		z: C.double(v.Z),
	}
}
