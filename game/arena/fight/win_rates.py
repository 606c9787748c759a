"""The Run 1,000 button: one set-up, fought many times in the background."""

from threading import Event, Thread

from scathe.components import ScatheError
from scathe.game.encounter import Scene, Setup
from scathe.game.lab import Report, cores, reports
from scathe.game.lab.workers import workers

FIGHTS = 1000


class WinRates:
    """`report` covers the fights so far. They run in other processes even on one core, so the window answers."""

    def __init__(self, scene: Scene, seed: int, version: int, setup: Setup | None) -> None:
        if len(scene.sides) < 2:
            raise ScatheError("a fight takes two sides")
        self.scene, self.version, self.fault = scene, version, ""
        self._setup = setup
        self.report: Report | None = None
        self._stop = Event()
        self._thread = Thread(target=self._run, args=(seed,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def join(self) -> None:
        self._thread.join()

    def _run(self, seed: int) -> None:
        jobs = cores()
        try:
            with workers(jobs) as pool:
                for report in reports(
                    self.scene, FIGHTS, seed=seed, jobs=jobs, executor=pool, stop=self._stop, setup=self._setup
                ):
                    self.report = report
        except (ScatheError, OSError) as error:
            self.fault = str(error)
