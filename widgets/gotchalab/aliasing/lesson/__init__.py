"""What notebook 01 calls. Importing it in a notebook also makes `%%trace` available."""

from IPython.core.getipython import get_ipython

from gotchalab.aliasing import magic
from gotchalab.aliasing.lesson.exercises.download import fix_download
from gotchalab.aliasing.lesson.exercises.setting import fix_setting
from gotchalab.aliasing.lesson.exercises.tuple_error import catch_the_tuple
from gotchalab.aliasing.lesson.exercises.weights import keep_best_weights
from gotchalab.aliasing.lesson.predictions import saved_weight, second_call, two_additions
from gotchalab.aliasing.lesson.views import copies, gallery

__all__ = [
    "catch_the_tuple",
    "copies",
    "fix_download",
    "fix_setting",
    "gallery",
    "keep_best_weights",
    "saved_weight",
    "second_call",
    "two_additions",
]

if _shell := get_ipython():
    magic.register(_shell)
