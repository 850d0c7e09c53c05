package org.example.app

import org.example.app.Clock
import org.example.app.ClockFace
import org.example.app.SystemClock

@Module
abstract class ClockModule {
    @Binds
    abstract fun bindClock(clock: SystemClock): Clock
}

@Preview
@Composable
fun ClockFacePreview() {
    ClockFace()
}
