// Plays today's bridge, watches itself, and checks the proof. It uses only what Android 8 has. In an
// app, call it off the main thread.
import java.io.IOException
import java.net.HttpURLConnection
import java.net.URI
import java.security.MessageDigest
import java.time.LocalDate
import kotlin.concurrent.thread
import org.json.JSONException
import org.json.JSONObject

const val SERVER = "http://localhost:8080"
const val TIMEOUT_MS = 10_000
const val WATCH_SECONDS = 8 // A watcher's wait must end before the timeout does.
val PAUSES_MS = listOf(250L, 500L, 1000L, 2000L, 4000L, 8000L, 8000L)

fun parse(text: String?): JSONObject {
    return try {
        JSONObject(text ?: "")
    } catch (notJson: JSONException) {
        JSONObject()
    }
}

// An IOException means that nobody knows whether the request has landed.
fun sendOnce(path: String, body: JSONObject?): JSONObject {
    val http = URI(SERVER + path).toURL().openConnection() as HttpURLConnection
    http.connectTimeout = TIMEOUT_MS
    http.readTimeout = TIMEOUT_MS
    if (body != null) {
        http.doOutput = true
        http.setRequestProperty("Content-Type", "application/json")
        http.outputStream.use { it.write(body.toString().toByteArray()) }
    }
    val status = http.responseCode
    val stream = if (status < 400) http.inputStream else http.errorStream
    val reply = parse(stream?.bufferedReader()?.use { it.readText() })

    if (reply.has("commitment") || reply.has("token")) return reply
    if (reply.has("game")) return reply.getJSONObject("game") // A 409 brings the current game.
    // Only the game's server starts a detail with [ERROR]. Any other reply is a proxy's.
    val detail = reply.optString("detail")
    if (!detail.startsWith("[ERROR]")) throw IOException("a $status that is not the game's")
    if (status >= 500) throw IOException(detail)
    error(detail)
}

// Sends the same request until the game's server answers it, or the pauses run out.
fun send(path: String, body: JSONObject? = null): JSONObject {
    var failures = 0
    while (true) {
        try {
            return sendOnce(path, body)
        } catch (trouble: IOException) {
            if (failures == PAUSES_MS.size) throw IOException("Gave up on $SERVER", trouble)
            System.err.println("Trying again: ${trouble.message}")
            Thread.sleep(PAUSES_MS[failures])
            failures++
        }
    }
}

// The version makes it safe to send this again.
fun act(game: JSONObject, route: String, member: String, letter: String): JSONObject {
    val body = JSONObject().put(member, letter).put("version", game.getInt("version"))
    return send("/games/${game.getString("id")}/$route", body)
}

fun watch(token: String) {
    var game = send("/watch/$token")
    while (!game.has("reveal")) {
        game = send("/watch/$token?after=${game.getInt("version")}&wait=$WATCH_SECONDS")
    }
    println("The watcher saw: ${game.getString("status")}")
}

fun isProven(commitment: String, reveal: JSONObject): Boolean {
    val text = "${reveal.getString("salt")}:${reveal.getString("bridge")}"
    val hash = MessageDigest.getInstance("SHA-256").digest(text.toByteArray())
    return hash.joinToString("") { "%02x".format(it) } == commitment
}

fun main() {
    var game = send("/games", JSONObject().put("size", 10).put("seed", "${LocalDate.now()}"))
    val commitment = game.getString("commitment")
    val token = send("/games/${game.getString("id")}/watch", JSONObject()).getString("token")
    val watcher = thread(isDaemon = true) { watch(token) }
    val guesses = MutableList(10) { "U" }
    while (!game.has("reveal")) {
        val stepped = game.getJSONArray("steps").length()
        if (game.getString("status") == "fell") {
            guesses[stepped - 1] = "D"
            game = act(game, "retry", "command", "R")
        } else {
            game = act(game, "moves", "move", guesses[stepped])
        }
    }
    watcher.join()
    println("Attempts: ${game.getInt("attempts")}")
    println("Proven: ${isProven(commitment, game.getJSONObject("reveal"))}")
}
