package io.cocache.example.demo;

/** The three types that hold the only copy. */
record StoreSteps(Instance a, Instance b, Narrator narrator) {
    void codesAndSessions() {
        narrator.step("Store: a one-time code works once, and a logout on one instance ends the session on both");
        String code = narrator.obtain(a, "POST /codes?user=ada");
        String token = narrator.obtain(b, "POST /sessions?code=" + code);
        narrator.expect(a, "POST /sessions?code=" + code, "404");
        narrator.expect(a, "GET /sessions/" + token, "200 {\"name\":\"ada\"}");
        narrator.expect(b, "DELETE /sessions/" + token, "200");
        narrator.expectSoon(a, "GET /sessions/" + token, "404");
    }

    void deviceStatus() {
        narrator.step("VersionedStore: a report that arrives late does not replace a newer one");
        narrator.expect(a, "PUT /devices/door?state=locked&sequence=7", "200");
        narrator.expect(b, "PUT /devices/door?state=open&sequence=6", "409");
        narrator.expect(b, "GET /devices/door", "200 {\"state\":\"locked\"}");
    }

    void roomMembers() {
        narrator.step("SetStore: both instances change one set");
        narrator.expect(a, "PUT /rooms/lobby/ada", "200");
        narrator.expect(b, "PUT /rooms/lobby/bo", "200");
        narrator.expect(a, "GET /rooms/lobby", "200 [\"ada\",\"bo\"]");
        narrator.expect(b, "DELETE /rooms/lobby/ada", "200");
        narrator.expectSoon(a, "GET /rooms/lobby", "200 [\"bo\"]");
    }
}
