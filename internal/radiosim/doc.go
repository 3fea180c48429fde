// Package radiosim simulates radio servers and records what a client did to them.
//
// A [Server] answers as Icecast 2.4, SHOUTcast 1 or a plain web front does. Put it on a
// [Network], which lives in memory and works under testing/synctest, or on a loopback
// socket with [Listen]. [StartFleet] starts a few hundred invented stations for the demo.
//
// The package shares no code with the bot, so that one misunderstanding of a protocol
// cannot pass on both sides.
package radiosim
