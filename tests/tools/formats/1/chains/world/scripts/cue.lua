realm.property("Cue").on_added = function(self) self.object:release() end
