//! Windows, settings of the picture, and video.
