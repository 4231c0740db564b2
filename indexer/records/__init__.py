"""What `Archive` takes and returns. These are the public records, and `indexer` exports the ones that users name.

The private records stand with the code that makes them:

- `indexer.model`: what passes between the stages of reading a video, such as a `Caption` that is not stored yet.
- `indexer.video.info`: what a media file says of itself (`VideoInfo`).
- `indexer.store.rows`: what the archive keeps about a file in order to notice a change (`VideoRow`).
"""
