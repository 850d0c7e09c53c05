package org.example.app

interface Clock {
    fun now(): Long
}

class SystemClock : Clock {
    override fun now(): Long = EPOCH

    companion object {
        const val EPOCH = 0L
    }
}

@Composable
fun ClockFace() {}
