// Package radiosim simulates radio servers and records what a client did to them.
//
// A [Server] answers as one [Kind] of software does: Icecast 2.4, 2.5 or KH, SHOUTcast 1 or 2,
// AzuraCast, RSAS, or a plain web front, which also serves HLS. [NewPlatformAPI] adds the API of a
// hosting platform. Put a server on a [Network], which lives in memory and works under
// testing/synctest, or on a loopback socket with [Listen].
//
// [StartFleet] starts a few hundred invented stations for the demo. [NewWorld] stands behind a whole
// radio-browser directory, or a [SyntheticDirectory], and says what a client should find at each station.
//
// Only Icecast 2.4 is checked against recordings of a real server. The other kinds follow
// their documentation, their source and the clients written for them.
//
// The package shares no code with the bot, so that one misunderstanding of a protocol
// cannot pass on both sides.
package radiosim
