import logging
from types import SimpleNamespace

from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from wellread.hub.repository import meter


def test_a_xet_download_is_one_bar_that_moves_before_anything_is_written():
    """The hub serves large files by Xet, which the mock does not speak, so its reporter is driven here."""
    reports = []
    bar = meter("Downloading", 100, reports.append)
    with XetDownloadProgressReporter(
        reconstruction_desc="", total=100, log_level=logging.INFO, tqdm_class=bar
    ) as reporter:
        for received, written in [(30, 0), (80, 50), (90, 100)]:
            reporter.update_progress(
                SimpleNamespace(
                    total_bytes=100,
                    total_bytes_completed=written,
                    total_bytes_completion_rate=1.0,
                    total_transfer_bytes_completed=received,
                    total_transfer_bytes_completion_rate=1.0,
                )
            )
    assert [report.done for report in reports] == [0, 30, 50, 80, 100, 100]
    assert {report.total for report in reports} == {100}
